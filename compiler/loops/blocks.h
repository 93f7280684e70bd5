#pragma once

#include "loops/lower.h"
#include "loops/step.h"
#include "readers/bytecode/locations.h"

namespace plumbline::compiler::loops {

/// The function's operations, with its branches, loops and reductions, each at its own location.
void lower_body(Values& values, LocationResolver& locations, const SourceFacts& source);

}  // namespace plumbline::compiler::loops
