#pragma once

#include <set>
#include <string>

#include "model/artifact.h"
#include "readers/llvm_ir/metadata.h"

/// What a module's named metadata says.
namespace plumbline::llvm_ir {

ModuleMetadata read_module_metadata(Metadata& metadata);

/// The symbols that `!nvvm.annotations` marks as kernels.
std::set<std::string> annotated_kernels(Metadata& metadata);

}  // namespace plumbline::llvm_ir
