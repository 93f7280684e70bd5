#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/artifact.h"

namespace plumbline {

/// Finds instructions by the positions of their chains. It points into the instructions.
class InstructionIndex {
 public:
  using Test = std::function<bool(const Instruction&)>;

  /// With `ignores_callers`, only innermost frames are compared.
  explicit InstructionIndex(std::span<const Instruction> instructions,
                            bool ignores_callers = false);

  /// Whether some instruction has these positions, and passes `test` if there is one.
  bool has(Chain positions, const Test& test = {}) const;

 private:
  Chain compared(Chain chain) const {
    return {chain.frame, ignores_callers_ ? nullptr : chain.caller};
  }

  bool ignores_callers_;
  std::unordered_map<size_t, std::vector<const Instruction*>> by_lines_;
};

}  // namespace plumbline
