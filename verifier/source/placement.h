#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "source/source_file.h"

/// Whether a line belongs to a function. Python's extents are certain. Those of C++ and Rust are
/// found without a preprocessor or a parser, so there only a clear contradiction counts.
namespace plumbline {

/// Where the line is, such as "in put, not in scale", if it can be in none of the functions
/// `names`. With no names, any function will do.
std::optional<std::string> misplacement(const SourceFile& file, uint32_t line,
                                        std::span<const std::string_view> names);

/// Whether the line is in a helper of C++ or Rust, and not in a kernel.
bool may_be_inlined(const SourceFile& file, uint32_t line);

/// Whether the line is a decorator or an attribute of the function `name`, and nothing else's code.
bool is_decorator_of(const SourceFile& file, uint32_t line, std::string_view name);

/// The function in whose heading the line lies, if no statement can be there. Else null.
const SourceFunction* heading_at(const SourceFile& file, uint32_t line);

/// The function that is defined on the line, if `name` is its name with more around it. Else null.
const SourceFunction* function_behind_symbol(const SourceFile& file, uint32_t line,
                                             std::string_view name);

struct DefinitionLine {
  enum class Sort : uint8_t { kSound, kOnDecorator, kWrong };
  Sort sort = Sort::kSound;
  /// For a wrong one, the nearest that would be right.
  uint32_t true_line = 0;
};

DefinitionLine judge_definition(const SourceFile& file, uint32_t line, std::string_view name);

}  // namespace plumbline
