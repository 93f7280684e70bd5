#pragma once

#include "expand/builtins/call.h"

/// Python's functions of numbers, and `math`.
namespace plumbline::compiler::builtin {

Value to_number(Call& call);
Value to_bool(Call& call);
Value round_number(Call& call);
Value math_function(Call& call);
Value logarithm(Call& call);
Value is_finite(Call& call);
Value greatest_divisor(Call& call);
Value bit_length(Call& call);

}  // namespace plumbline::compiler::builtin
