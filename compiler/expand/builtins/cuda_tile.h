#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "expand/builtins/call.h"

/// Everything that `cuda.tile` 1.9 exports. Names leave out kCudaTile.
namespace plumbline::compiler {

constexpr std::string_view kCudaTile = "cuda.tile.";

std::span<const Builtin> cuda_tile_functions();

/// A dtype, class, annotation or member of an enumeration.
std::optional<Value> cuda_tile_value(const std::string& name);

}  // namespace plumbline::compiler
