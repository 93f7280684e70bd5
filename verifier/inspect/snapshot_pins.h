#pragma once

#include "inspect/frame_namer.h"

namespace plumbline {

/// Every location of a function of LLVM IR, PTX or a cubin.
PinnedCode pin_of(const Artifact& artifact, const Function& function, FrameNamer& namer);

}  // namespace plumbline
