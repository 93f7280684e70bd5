#pragma once

#include <span>

#include "expand/program.h"
#include "loops/module.h"

namespace plumbline::compiler::loops {

/// `function` with a slot for its result, as every function is lowered. `parameters` may be empty:
/// bytecode has neither their names nor their signs. Throws Error for what has no lowering.
Module lower(const tileir::Module& module, const tileir::Function& function,
             std::span<const KernelParameter> parameters);

/// Takes the slot from the arguments and from the debug signature alike, and leaves a void return.
void make_kernel(Function& function);

/// Whether an operation becomes statements. A token or a view only tells later ones what to do.
bool leaves_code(const tileir::Module& module, const tileir::Function& function,
                 const tileir::Operation& operation);

}  // namespace plumbline::compiler::loops
