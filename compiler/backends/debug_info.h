#pragma once

#include "backends/faults.h"

/// Each function turns the numbers of origins into what bytecode has, and gives the finished
/// module.
namespace plumbline::compiler {

/// One compile unit, and call sites nested in the caller: the shape that every assembler takes.
tileir::Module with_debug_info(Program program, std::vector<CallSubprogram> subprograms,
                               const Fault& fault);

tileir::Module without_debug_info(Program program);

}  // namespace plumbline::compiler
