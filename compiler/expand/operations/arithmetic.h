#pragma once

#include <string_view>

#include "expand/operations/builder.h"

/// Elementwise operations on numbers and tiles. On Numbers alone they give a Number.
namespace plumbline::compiler {

struct FloatOptions {
  /// A value of Tile IR's `rounding`, or empty for the operation's default.
  std::string_view rounding;
  bool flush_to_zero = false;
  bool propagate_nan = false;
};

/// `name` is an operator of Python or a function of `cuda.tile`: "+" or "add", "<" or "less".
Value binary(Builder& builder, std::string_view name, const Value& left, const Value& right,
             const FloatOptions& options = {});

/// `name` is "-", "+", "~", "not" or a function of `cuda.tile`.
Value unary(Builder& builder, std::string_view name, const Value& operand,
            const FloatOptions& options = {});

Value select(Builder& builder, const Value& condition, const Value& if_true, const Value& if_false);

}  // namespace plumbline::compiler
