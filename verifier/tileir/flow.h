#pragma once

#include <unordered_set>

#include "tileir/module.h"

/// What an assembler may do with an operation, as far as the code around it tells.
namespace plumbline::tileir {

/// The views of tensors that are not known at launch. For one of those the kernel may write a TMA
/// descriptor to global memory.
std::unordered_set<const Operation*> computed_views(const Function& function);

/// Whether an optimiser may find that nothing after it runs. Its regions do not count.
bool may_stop(const Operation& operation);

}  // namespace plumbline::tileir
