#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "expand/values/value.h"

/// Text made at compile time. With a tile in it, it is a kFormatted group, which only `print`
/// takes.
namespace plumbline::compiler {

bool is_text(const Value& value);
/// Each part `is_text`.
Value concatenate(const Values& parts);

/// Gives the `str` or the `repr` of a value whose class the program defines, and else nothing.
using OwnText = std::function<std::optional<Value>(const Value& value, bool is_repr)>;

/// Python's `str`, `repr` and `format`.
Value to_str(const Value& value, const OwnText& own = {});
Value to_repr(const Value& value, const OwnText& own = {});
Value to_formatted(const Value& value, std::string_view specification);

/// `str` for a message, with a description in place of each tile.
std::string message_text(const Value& value);

}  // namespace plumbline::compiler
