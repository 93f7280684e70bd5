#pragma once

#include <span>

#include "model/artifact.h"

/// The true chain that a finding shows beside a wrong one: the candidate that looks most like it,
/// or null if there is none.
namespace plumbline {

const Chain* nearest_chain(const Chain& chain, std::span<const Chain* const> candidates);
const Chain* nearest_chain(const Chain& chain, std::span<const Instruction> candidates);

}  // namespace plumbline
