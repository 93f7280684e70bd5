#pragma once

#include <string_view>

#include "model/artifact.h"

namespace plumbline {

bool is_ptx(std::string_view text);

/// A function for each definition, with a site for each instruction.
Artifact read_ptx(std::string_view text);

}  // namespace plumbline
