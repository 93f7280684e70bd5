#include "cli/console.h"

#include <unistd.h>

#include <cstdio>

#include <fmt/core.h>

#include "support/process.h"
#include "support/text.h"

namespace plumbline::cli {

void complain(std::string_view level, std::string_view message) {
  std::fputs(fmt::format("plumbline: {}: {}\n", level, printable(message)).c_str(), stderr);
}

bool wants_colour() {
  return isatty(STDOUT_FILENO) != 0 && !environment_variable("NO_COLOR") &&
         environment_variable("TERM") != "dumb";
}

void ProgressLine::operator()(size_t done, size_t total, std::string_view what) {
  const auto now = std::chrono::steady_clock::now();
  const bool starts_much = done == 1 && total >= 100;
  if (!starts_much && now - last_change_ < std::chrono::milliseconds(100)) return;
  last_change_ = now;
  if (isatty(STDERR_FILENO) == 0 || environment_variable("TERM") == "dumb") return;
  std::fputs(fmt::format("\rplumbline: {} of {} {}\x1b[K", done, total, what).c_str(), stderr);
  is_shown_ = true;
}

void ProgressLine::clear() {
  if (is_shown_) std::fputs("\r\x1b[K", stderr);
  is_shown_ = false;
}

}  // namespace plumbline::cli
