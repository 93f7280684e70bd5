#pragma once

#include "expand/builtins/call.h"

/// Printing, assertions, and what a block knows of the grid.
namespace plumbline::compiler::builtin {

Value print(Call& call);
Value printf(Call& call);
Value assert_at_run_time(Call& call);
Value grid_coordinate(Call& call);
Value grid_dependency(Call& call);
Value assume_divisible_by(Call& call);

}  // namespace plumbline::compiler::builtin
