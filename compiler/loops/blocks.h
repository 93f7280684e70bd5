#pragma once

#include "loops/step.h"
#include "readers/bytecode/locations.h"

namespace plumbline::compiler::loops {

/// The function's operations, with its branches, loops and reductions, each at its own location.
void lower_body(Values& values, LocationResolver& locations);

}  // namespace plumbline::compiler::loops
