#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace plumbline::compiler {

/// Both count from 1. A column counts UTF-8 bytes, as CPython's do.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

struct Span {
  Position begin;
  /// Just past the last byte.
  Position end;
};

struct SourceFile {
  /// As the user, or the search for an import, spelled it.
  std::string path;
  /// UTF-8 without a byte order mark. Every line ends with LF.
  std::string text;
};

/// Throws Error if the file cannot be read, or is not UTF-8 text.
SourceFile read_source_file(const std::string& path);

}  // namespace plumbline::compiler
