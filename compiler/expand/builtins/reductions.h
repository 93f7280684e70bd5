#pragma once

#include "expand/builtins/call.h"

/// Reductions and scans.
namespace plumbline::compiler::builtin {

Value reduce_simply(Call& call);
Value reduce_to_index(Call& call);
Value reduce(Call& call);
Value scan_simply(Call& call);
Value scan(Call& call);

}  // namespace plumbline::compiler::builtin
