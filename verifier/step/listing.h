#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "source/source_finder.h"
#include "step/leaves.h"

namespace plumbline::step {

/// The text of a run, safe for a terminal.
class Listing {
 public:
  explicit Listing(SourceFinder& sources) : sources_(sources) {}

  /// The variables that have changed since the last stop in this frame, and then the line.
  void add_stop(std::span<const SourceFrame> frames, std::span<const Leaf> leaves);
  /// Every frame with all its variables.
  void add_backtrace(interpreter::Thread& thread, std::span<const SourceFrame> frames);
  void add_printed(std::string_view output);
  void add_line(std::string_view line);

  const std::string& text() const { return text_; }

 private:
  struct Shown {
    const Function* function = nullptr;
    std::optional<uint32_t> call;
    std::map<std::string, std::string> values;
  };

  std::string source_of(const Frame& position);
  void add_values(std::span<const std::string> items, size_t indent);

  SourceFinder& sources_;
  std::string text_;
  /// Outermost first.
  std::vector<Shown> frames_;
};

/// "twice at k.cu:4, from scale at k.cu:9".
std::string chain_text(std::span<const SourceFrame> frames);

}  // namespace plumbline::step
