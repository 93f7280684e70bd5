#pragma once

#include <span>
#include <vector>

#include "inspect/address.h"
#include "model/artifact.h"

namespace plumbline {

/// The function of the cubins that an address counts from; of several with one symbol, the first.
/// That is the one that it names, or else one that the named function is inlined into. Throws Error
/// if there is none, or several.
const Function& function_at(std::span<const Artifact* const> cubins, const Address& address);

/// All that fit it equally well.
std::vector<const Function*> functions_at(std::span<const Artifact* const> cubins,
                                          const Address& address);

/// The run at an offset in the function's section, or null.
const Instruction* instruction_at(const Function& function, uint64_t offset);

bool has_frame_on(const Chain* chain, const SourceLine& source);

}  // namespace plumbline
