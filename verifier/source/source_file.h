#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/extents.h"

namespace plumbline {

/// A source file's lines and functions. Lines count from 1.
class SourceFile {
 public:
  SourceFile(std::string path, std::string_view text);

  const std::string& path() const { return path_; }
  /// Empty past either end of the file.
  std::optional<std::string_view> line(uint32_t number) const;
  /// The lines of every function called `function`, with its decorators and nested functions,
  /// rising. Qualifiers and template arguments of the name do not count.
  std::vector<uint32_t> lines_of(std::string_view function) const;

 private:
  uint32_t line_at(size_t offset) const;

  std::string path_;
  /// With LF after each line.
  std::string text_;
  std::vector<size_t> line_starts_;
  /// Found on first use, as most files are read only for an excerpt.
  mutable std::optional<std::vector<FunctionExtent>> functions_;
};

/// `halve` for `ns::halve<3>`.
std::string_view plain_function_name(std::string_view name);

}  // namespace plumbline
