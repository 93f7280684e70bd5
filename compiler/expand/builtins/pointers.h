#pragma once

#include "expand/builtins/call.h"

/// Loads, stores and atomics of single elements, and arrays made from pointers.
namespace plumbline::compiler::builtin {

Value gather(Call& call);
Value scatter(Call& call);
Value atomic_update(Call& call);
Value atomic_cas(Call& call);
Value raw_memory(Call& call);
Value slice_array(Call& call);
Value from_foreign(Call& call);
Value foreign_pointer_dtype(Call& call);

}  // namespace plumbline::compiler::builtin
