#pragma once

#include <vector>

#include "inspect/frame_namer.h"

/// What a snapshot records of one function.
namespace plumbline {

std::vector<ManifestEntry> entries_for(const Function& function, FrameNamer& namer);

/// None but for bytecode.
std::vector<OperationRun> operations_for(const Function& function, FrameNamer& namer);

}  // namespace plumbline
