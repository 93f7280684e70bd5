#pragma once

#include <vector>

#include "rules/rule.h"

namespace plumbline {

/// The operations of helpers that must have left instructions in the function. The operation map
/// names them; a function without one is judged by the kind of work, if it writes anything.
std::vector<Instruction> work_of_helpers(const FunctionSubject& subject);

}  // namespace plumbline
