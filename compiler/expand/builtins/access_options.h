#pragma once

#include <string_view>

#include "expand/builtins/call.h"

/// The keyword arguments that loads, stores and atomics share.
namespace plumbline::compiler {

/// From `memory_order`, `memory_scope`, `latency` and `allow_tma`.
void apply_access_options(const Call& call, Draft& access);

/// Sets the mode that the built-in's name says ("atomic_add", "atomic_store_add"), and gives its
/// `update` argument as elements of the array.
Tile apply_atomic_update(const Call& call, Draft& access, const DType* element, const Shape& shape);

}  // namespace plumbline::compiler
