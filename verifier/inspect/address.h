#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline {

struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

/// A place in code, as a debugger, a sanitizer or a core dump names it.
struct Address {
  /// A symbol, a source name or a demangled name.
  std::string function;
  uint64_t offset = 0;
  /// What the log says is there.
  std::optional<SourceLine> source;
  /// The functions of the later frames of its report. One of them holds the code, if it is inlined.
  std::vector<std::string> callers;
};

/// From `scale+0x1a0`, or a line of a log with `<scale(float*)+416>`, `at scale+0x1a0 in a.cu:3` or
/// `at 0x1a0 in scale`. Nothing if the line has no address.
std::optional<Address> parse_address(std::string_view line);

/// From `kernel.cu:12`.
std::optional<SourceLine> parse_source_line(std::string_view text);

/// Reads a log as it comes. In compute-sanitizer's, the program's own output and the host's frames
/// are passed over.
class LogReader {
 public:
  struct Entry {
    Address address;
    /// It is a later frame of the entry before.
    bool is_caller = false;
  };

  /// Nothing if the line has no address of device code.
  std::optional<Entry> read(std::string_view line);
  /// Whether the sanitizer has said that it found nothing.
  bool is_clean() const { return is_clean_; }

 private:
  bool is_sanitizers_ = false;
  bool is_clean_ = false;
};

}  // namespace plumbline
