#pragma once

#include "expand/builtins/call.h"

/// Arithmetic and conversions by name.
namespace plumbline::compiler::builtin {

Value binary_function(Call& call);
Value unary_function(Call& call);
Value wrapping(Call& call);
Value divmod(Call& call);
Value where(Call& call);
Value astype(Call& call);
Value bitcast(Call& call);
Value pack_to_bytes(Call& call);
Value unpack_from_bytes(Call& call);

}  // namespace plumbline::compiler::builtin
