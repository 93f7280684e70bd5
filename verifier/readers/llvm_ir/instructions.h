#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "model/code.h"
#include "readers/llvm_ir/statements.h"

namespace plumbline::llvm_ir {

/// As it is written, with what it does. It points into the text.
struct Instruction {
  /// Empty if it names none.
  std::string_view result;
  std::string_view opcode;
  /// The text after the opcode, attachments included.
  std::string_view operands;
  /// The symbol that a call names, or the mnemonics of its inline assembly.
  std::string target;
  uint32_t assembly_lines = 0;
  /// An index among the function's basic blocks.
  uint32_t block = 0;
  /// An access has a kind only if it may reach global memory.
  InstructionKind kind = InstructionKind::kOther;
  bool is_generic = false;

  bool is_assembly() const { return assembly_lines != 0; }
  bool is_intrinsic() const { return !is_assembly() && target.starts_with("llvm."); }
  /// The intrinsic, `asm`, or else the opcode.
  std::string_view name() const;
};

/// Which of its operands, as commas divide them, is the address of an access. Nothing for others.
std::optional<size_t> pointer_operand_of(std::string_view opcode);

/// Says what each instruction of one function does. It follows pointers far enough to tell the
/// stack and shared memory from what may be global.
class InstructionReader {
 public:
  /// `parameters` are the function's, between its parentheses.
  explicit InstructionReader(Tokens parameters);

  /// `tokens` start at the opcode, and `result` may be empty.
  Instruction read(std::string_view result, Tokens tokens);

 private:
  enum class Memory : uint8_t { kUnknown, kGlobal, kPrivate };

  Memory memory_of(Tokens pointer) const;
  void read_call(Tokens operands, Instruction& instruction) const;

  std::unordered_map<std::string_view, Memory> pointers_;
};

}  // namespace plumbline::llvm_ir
