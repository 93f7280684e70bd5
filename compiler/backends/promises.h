#pragma once

#include <vector>

#include "backends/chains.h"
#include "backends/output.h"
#include "manifest/manifest.h"

namespace plumbline::compiler {

/// The manifest of the operations that the passes left. Its chains are those that the frames gave
/// them, whatever locations they have now. It has only what can be checked from the output on.
Manifest promises_of(const Program& program, const std::vector<CallSubprogram>& subprograms,
                     const Output& output);

}  // namespace plumbline::compiler
