#pragma once

#include "gate/stages.h"
#include "toolchain/provenance.h"
#include "toolchain/toolchain.h"

namespace plumbline {

/// What made an artifact: the toolchain, which may be null, what the user has stated, and the tools
/// that it and its earlier stages name. Throws Error if these disagree.
Provenance provenance_of(const Artifact& artifact, const Stages& stages, const Toolchain* toolchain,
                         const Provenance& stated);

}  // namespace plumbline
