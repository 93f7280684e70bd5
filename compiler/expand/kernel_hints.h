#pragma once

#include <string>

#include "expand/operations/builder.h"

namespace plumbline::compiler {

/// Checks the keyword arguments of `ct.kernel`, and gives them to the program. `arch` is the
/// target.
void apply_kernel_hints(Program& program, Builder& builder, const Group& options,
                        const std::string& arch);

}  // namespace plumbline::compiler
