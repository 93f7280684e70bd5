#pragma once

#include <string_view>

#include "model/artifact.h"

namespace plumbline {

bool is_llvm_ir(std::string_view text);

/// A function for each definition, with a site for each instruction. It reads every version of the
/// text from LLVM 7 on, since it parses only what debug information needs.
Artifact read_llvm_ir(std::string_view text);

}  // namespace plumbline
