#pragma once

#include "expand/builtins/call.h"

/// Loads and stores of whole tiles.
namespace plumbline::compiler::builtin {

Value load(Call& call);
Value store(Call& call);
Value num_tiles(Call& call);
Value tiled_view(Call& call);
Value view_load(Call& call);
Value view_store(Call& call);
Value view_num_tiles(Call& call);
Value view_atomic(Call& call);
Value multicast_write(Call& call);
Value index_slice(Call& call);
Value load_advanced(Call& call);
Value store_advanced(Call& call);

}  // namespace plumbline::compiler::builtin
