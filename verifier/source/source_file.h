#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "source/masking.h"
#include "support/interval_index.h"
#include "support/lazy.h"

namespace plumbline {

/// A FunctionExtent, in lines.
struct SourceFunction {
  std::string name;
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t mark = 0;
  /// The line of its `def` or `fn`. The lines before that are decorators or attributes. In C++,
  /// `first`.
  uint32_t keyword = 0;
  /// The first that has code of its body.
  uint32_t body = 0;
};

/// A source file's lines and functions. Lines count from 1. Threads may share it.
class SourceFile {
 public:
  SourceFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  /// With LF after each line.
  const std::string& text() const { return text_; }
  Language language() const { return language_; }
  size_t line_count() const { return line_starts_.size(); }

  /// Empty past either end of the file.
  std::optional<std::string_view> line(uint32_t number) const;

  /// Whether a line of the file is more than blanks and comments.
  bool has_code(uint32_t number) const;

  /// The first and the last of the lines that brackets or backslashes join with this one.
  std::pair<uint32_t, uint32_t> statement_at(uint32_t number) const;

  /// The lines from `first` to `last`, masked.
  std::string_view code_of(uint32_t first, uint32_t last) const;

  /// Whether the code of the lines from `first` to `last` has this word.
  bool has_word(std::string_view word, uint32_t first, uint32_t last) const;

  /// Whether a line of C++ or Rust outside every function starts with a macro, as in `DEFINE(2);`
  /// or `#[derive(Debug)]`.
  bool has_macro_at_top_level(uint32_t number) const;

  /// Whether the file has a `struct` or a `class` of this name.
  bool defines_class(std::string_view name) const;

  const std::vector<SourceFunction>& functions() const { return structure().functions; }

  /// Whether `test` holds for one of the functions that hold the line.
  template <typename Test>
  bool any_holding(uint32_t line, const Test& test) const {
    return structure().by_lines.any_overlapping(
        {line, uint64_t{line} + 1}, [&](size_t index) { return test(functions()[index]); });
  }

  /// Both in the order of `functions`.
  std::vector<const SourceFunction*> functions_holding(uint32_t line) const;
  std::span<const SourceFunction* const> functions_named(std::string_view name) const;
  /// The lines of every function called `function`, with its decorators and nested functions,
  /// rising. Qualifiers and template arguments of the name do not count.
  std::vector<uint32_t> lines_of(std::string_view function) const;

 private:
  struct Structure {
    /// The text, masked.
    std::string code;
    std::vector<SourceFunction> functions;
    IntervalIndex by_lines;
  };

  const Structure& structure() const {
    return structure_.get([&] { return find_structure(); });
  }
  Structure find_structure() const;
  /// It is quicker if that line is `near` or a few after it.
  uint32_t line_at(size_t offset, uint32_t near = 0) const;

  std::string path_;
  Language language_;
  std::string text_;
  std::vector<size_t> line_starts_;
  /// Found on first use, as many files are read only for an excerpt.
  Lazy<Structure> structure_;
  Lazy<std::unordered_map<std::string_view, std::vector<const SourceFunction*>>> by_name_;
  /// Rising, and then the line past the last.
  Lazy<std::vector<uint32_t>> statement_starts_;
};

}  // namespace plumbline
