#pragma once

#include <string_view>

#include "model/artifact.h"
#include "support/shared_bytes.h"

namespace plumbline {

bool is_llvm_ir(std::string_view text);

/// A function for each definition, with an instruction for each instruction. It reads every version
/// of the text from LLVM 7 on, since it parses only what debug information needs.
Artifact read_llvm_ir(const SharedBytes& text);

}  // namespace plumbline
