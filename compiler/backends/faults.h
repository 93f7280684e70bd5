#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "backends/chains.h"
#include "backends/llvm/llvm_ir.h"

namespace plumbline::compiler {

/// A location on its way into the output.
struct Located {
  /// Null for the kernel's own location.
  const tileir::OperationSpec* operation = nullptr;
  const std::vector<CallSubprogram>* subprograms = nullptr;
  CallChain chain;
};

/// A known bug of front ends, for `--inject`. Each hook may be null.
struct Fault {
  std::string_view name;
  std::string_view description;
  /// What a kernel must have for the fault to change anything.
  std::string_view needs;
  void (*edit_location)(Located&) = nullptr;
  void (*edit_subprograms)(std::vector<CallSubprogram>&) = nullptr;
  void (*tamper)(std::string_view pass, Program&) = nullptr;
  /// After it has become a kernel; the second argument is its debug signature from before.
  void (*edit_kernel)(loops::Function&, const std::vector<loops::DebugType>&) = nullptr;
  void (*edit_variables)(loops::Function&) = nullptr;
  void (*edit_llvm)(LlvmOptions&) = nullptr;
  void (*edit_cuda)(std::string&) = nullptr;
};

std::span<const Fault> faults();
/// Throws Error if there is none.
const Fault& fault_named(std::string_view name);

}  // namespace plumbline::compiler
