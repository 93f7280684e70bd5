#pragma once

#include <string_view>

#include "model/variable.h"

namespace plumbline::dwarf {

/// What a location expression says, before the code is asked: a symbol is still an address, in
/// `offset`, and a frame's offset still counts from the frame's base. Its `capacity` is how far
/// below that the operand of DW_OP_fbreg points.
Storage decode_expression(std::string_view bytes);

}  // namespace plumbline::dwarf
