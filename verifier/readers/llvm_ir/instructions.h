#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "model/artifact.h"
#include "readers/llvm_ir/statements.h"

namespace plumbline::llvm_ir {

/// Says what each instruction of one function does. It follows pointers far enough to tell the
/// stack and shared memory from what may be global.
class InstructionReader {
 public:
  /// `parameters` are the function's, between its parentheses.
  InstructionReader(Tokens parameters, LocationPool& pool);

  /// `instruction` starts at its opcode, and `result` may be empty. The site has no location.
  Site read(std::string_view result, Tokens instruction);

 private:
  enum class Memory : uint8_t { kUnknown, kGlobal, kPrivate };

  Memory memory_of(Tokens pointer) const;
  void read_call(Tokens operands, Site& site);

  LocationPool& pool_;
  std::unordered_map<std::string_view, Memory> pointers_;
};

}  // namespace plumbline::llvm_ir
