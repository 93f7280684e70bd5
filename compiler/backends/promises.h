#pragma once

#include <vector>

#include "backends/chains.h"
#include "manifest/manifest.h"

namespace plumbline::compiler {

/// The manifest of the operations that the passes left. Its chains are those that the frames gave
/// them, whatever locations they have now. It has only what can be checked from `stage` on.
Manifest promises_of(const Program& program, const std::vector<CallSubprogram>& subprograms,
                     Stage stage);

}  // namespace plumbline::compiler
