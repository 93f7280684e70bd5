#pragma once

#include <string_view>

#include "model/code.h"
#include "ptx/module.h"

/// What an instruction does, whether it stands in a file, in inline assembly or in a cubin.
namespace plumbline::ptx {

struct Effect {
  /// An access has a kind only if it may reach global memory.
  InstructionKind kind = InstructionKind::kOther;
  bool is_generic = false;
  /// Empty but for a direct call.
  std::string_view callee;
};

Effect effect_of(const Instruction& instruction);

/// The instruction with the most effect; null if none has a kind.
const Instruction* strongest_of(const Function& fragment);

/// kAssert or kPrint for the run-time functions behind those, else kCall.
InstructionKind kind_of_call(std::string_view callee);

/// Whether an address among the operands is in the frame that LLVM keeps for local variables.
bool addresses_stack(std::string_view operands);

bool is_float_arithmetic(const Mnemonic& mnemonic);

}  // namespace plumbline::ptx
