#pragma once

#include <optional>
#include <vector>

#include "limitations/prediction.h"

namespace plumbline {

/// The steps that turn the location of `origin`, in bytecode or LLVM IR, into that of `ptx`. None
/// if the two agree, and nothing if no steps that are in force do it.
std::optional<std::vector<Step>> steps_to_ptx(const FunctionSubject& subject,
                                              const Finding& finding, const Instruction& origin,
                                              const Instruction& ptx, const IsInForce& is_in_force);

}  // namespace plumbline
