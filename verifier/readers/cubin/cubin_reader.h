#pragma once

#include <string_view>

#include "model/artifact.h"
#include "readers/read_artifact.h"

namespace plumbline {

/// A function for each function symbol, with instructions that cover all its instructions.
Artifact read_cubin(std::string_view bytes, const ReadOptions& options);

}  // namespace plumbline
