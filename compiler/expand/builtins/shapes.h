#pragma once

#include "expand/builtins/call.h"

/// Making tiles, and rearranging their elements.
namespace plumbline::compiler::builtin {

Value full(Call& call);
Value arange(Call& call);
Value astile(Call& call);
Value reshape_tile(Call& call);
Value item(Call& call);
Value expand_dims(Call& call);
Value broadcast_to(Call& call);
Value permute(Call& call);
Value transpose(Call& call);
Value cat(Call& call);
Value extract(Call& call);
Value insert(Call& call);

}  // namespace plumbline::compiler::builtin
