#pragma once

#include <vector>

#include "expand/program.h"
#include "loops/module.h"

namespace plumbline::compiler::loops {

/// What the source says of a kernel, and Tile IR does not. It is empty for bytecode.
struct SourceFacts {
  std::vector<KernelParameter> parameters;
  std::vector<SourceVariable> variables;
  VariableUse variable_use = VariableUse::kNone;
};

inline SourceFacts source_facts_of(const Program& program) {
  return {program.parameters, program.variables, program.variable_use};
}

/// `function` with a slot for its result, as every function is lowered. Throws Error for what has
/// no lowering.
Module lower(const tileir::Module& module, const tileir::Function& function,
             const SourceFacts& source);

/// Takes the slot from the arguments and from the debug signature alike, and leaves a void return.
void make_kernel(Function& function);

/// Whether an operation becomes statements. A token or a view only tells later ones what to do.
bool leaves_code(const tileir::Module& module, const tileir::Function& function,
                 const tileir::Operation& operation);

}  // namespace plumbline::compiler::loops
