#pragma once

#include <chrono>
#include <string_view>

namespace plumbline::cli {

/// One line on standard error: "plumbline: error: ...".
void complain(std::string_view level, std::string_view message);

/// Whether standard output is a terminal that wants colour.
bool wants_colour();

/// "plumbline: 12 of 200 images read" on standard error, as one line that changes. It shows only on
/// a terminal, and only for work that has many pieces or takes a while.
class ProgressLine {
 public:
  void operator()(size_t done, size_t total, std::string_view what);
  void clear();

 private:
  std::chrono::steady_clock::time_point last_change_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

}  // namespace plumbline::cli
