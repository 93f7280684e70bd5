#pragma once

#include <optional>
#include <string>

#include "tileir/module.h"
#include "toolchain/toolchain.h"

namespace plumbline::compiler {

/// The bytes of a cubin. Throws Error if the assembler gives none.
std::string assemble_cubin(const tileir::Module& module, const Toolchain& toolchain,
                           const std::string& arch, Mode mode,
                           std::optional<int> optimisation_level);

}  // namespace plumbline::compiler
