#pragma once

#include <string_view>

#include "model/artifact.h"
#include "support/shared_bytes.h"

namespace plumbline {

bool is_ptx(std::string_view text);

/// A function for each definition, with an instruction for each instruction.
Artifact read_ptx(SharedBytes text);

}  // namespace plumbline
