#pragma once

#include <vector>

#include "backends/chains.h"
#include "manifest/manifest.h"

namespace plumbline::compiler {

/// The name, type, scope and declaration of each variable, from what expansion recorded.
std::vector<ManifestVariable> promised_variables(const Program& program,
                                                 const std::vector<CallSubprogram>& subprograms);

}  // namespace plumbline::compiler
