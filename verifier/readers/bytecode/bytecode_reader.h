#pragma once

#include <string_view>

#include "model/artifact.h"
#include "tileir/operations.h"

namespace plumbline {

/// An instruction for each operation, in encoded order.
Artifact read_bytecode(std::string_view bytes);

InstructionKind kind_of(const tileir::OperationSpec& operation);

}  // namespace plumbline
