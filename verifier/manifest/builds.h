#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "manifest/manifest.h"

/// A fault that looks like a known limitation cannot be told from it. But in code that a snapshot
/// has seen, an effect that was right then is known to need no excuse.
namespace plumbline {

/// `at_fault` are the instructions of the function's findings.
SeenBuild seen_build(const Artifact& artifact, const Function& function,
                     const std::set<const Instruction*>& at_fault);

/// The effects that were right when one of the kernels saw this code. None if it is other code.
std::set<const Instruction*> effects_seen_right(std::span<const ManifestKernel* const> kernels,
                                                const Artifact& artifact, const Function& function);

}  // namespace plumbline
