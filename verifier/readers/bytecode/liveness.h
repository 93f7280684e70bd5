#pragma once

#include <unordered_set>

#include "tileir/module.h"

namespace plumbline {

/// The operations that a store, atomic, assert or print needs, through operands or by lying in
/// their regions. Tokens only order operations, and keep none alive.
std::unordered_set<const tileir::Operation*> live_operations(const tileir::Module& module,
                                                             const tileir::Function& function);

}  // namespace plumbline
