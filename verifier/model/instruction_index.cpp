#include "model/instruction_index.h"

#include <algorithm>

#include "model/compare.h"

namespace plumbline {

InstructionIndex::InstructionIndex(std::span<const Instruction> instructions, bool ignores_callers)
    : ignores_callers_(ignores_callers) {
  for (const Instruction& instruction : instructions) {
    if (instruction.chain == nullptr) continue;
    const Chain chain = compared(*instruction.chain);
    by_lines_[hash_of_lines(&chain)].push_back(&instruction);
  }
}

bool InstructionIndex::has(Chain positions, const Test& test) const {
  positions = compared(positions);
  const auto found = by_lines_.find(hash_of_lines(&positions));
  return found != by_lines_.end() &&
         std::ranges::any_of(found->second, [&](const Instruction* instruction) {
           const Chain chain = compared(*instruction->chain);
           return same_positions(&chain, &positions) && (!test || test(*instruction));
         });
}

}  // namespace plumbline
