#include <algorithm>
#include <set>

#include "model/instruction_index.h"
#include "rules/rule.h"
#include "rules/stages/nearest.h"
#include "support/search_budget.h"

namespace plumbline::rules {
namespace {

/// Tells which assembly may come from some that has no line, and so inherits any.
class UnlocatedAssembly {
 public:
  explicit UnlocatedAssembly(std::span<const Instruction> origins) {
    for (const Instruction& origin : origins) {
      if (origin.is_inline_assembly())
        (origin.has_line() ? located_ : unlocated_).insert(origin.assembly_mnemonics());
    }
  }

  bool may_cause(const Instruction& instruction) const {
    const std::string_view mnemonics = instruction.assembly_mnemonics();
    return unlocated_.contains(mnemonics) || (!unlocated_.empty() && !located_.contains(mnemonics));
  }

 private:
  std::set<std::string_view> located_;
  std::set<std::string_view> unlocated_;
};

/// LLVM 19 ends `unreachable` with an `exit`, which it marks as assembly.
bool is_end_of_unreachable(const Instruction& instruction, const LegalChains& legal_chains) {
  return instruction.assembly_mnemonics() == "exit " &&
         std::ranges::any_of(legal_chains.sources_of(InstructionKind::kTrap),
                             [](const Instruction& origin) { return origin.op == "unreachable"; });
}

void check_assembly_misplaced(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!capabilities(*subject.earlier).library_calls) return;
  const std::span<const Instruction> origins = subject.legal_chains->sources_of_assembly();
  const UnlocatedAssembly unlocated(origins);
  const InstructionIndex index(origins, function.debug.has_bare_rows);
  SearchBudget budget;
  for (const Instruction& instruction : function.instructions) {
    // Writes and traps are a matter for effect-misplaced.
    if (!instruction.is_inline_assembly() || !instruction.has_line() ||
        instruction.effect() != InstructionKind::kOther ||
        is_end_of_unreachable(instruction, *subject.legal_chains))
      continue;
    const auto is_alike = [&](const Instruction& origin) {
      return !origin.is_inline_assembly() || instruction.kind == InstructionKind::kOther ||
             origin.kind != InstructionKind::kOther;
    };
    if (index.has(*instruction.chain, is_alike)) continue;
    if (unlocated.may_cause(instruction)) {
      subject.omissions->push_back({Gap::kOriginUnlocated, "some inline assembly",
                                    "it may come from assembly that has no line in the LLVM IR"});
      continue;
    }
    std::vector<Instruction> alike;
    if (budget.spend(origins.size()))
      std::ranges::copy_if(origins, std::back_inserter(alike), is_alike);
    findings.push_back({.message = "inline assembly does not have the chain of any in the LLVM IR",
                        .actual = *instruction.chain,
                        .nearest = nearest_chain(*instruction.chain, alike),
                        .instructions = {&instruction},
                        .origins = origins});
  }
}

}  // namespace

extern constexpr Rule kAssemblyMisplaced = {
    .id = "assembly-misplaced",
    .severity = Severity::kError,
    .summary = "Inline assembly in PTX has the chain of inline assembly in the LLVM IR.",
    .explanation =
        "Recent LLVM gives the k-th line of an assembly string the location's line plus k. Where "
        "that is a line of other code, nothing is invented, and only this rule can tell. Triton "
        "writes its loads as assembly, so a profile then blames the next statement for the wait. "
        "Start the string with the instruction that matters, and keep it on one line. A call of a "
        "function that no file defines may hold assembly too.",
    .needs = Need::kEarlierStage,
    .is_about_positions = true,
    .judge_function = check_assembly_misplaced,
};

}  // namespace plumbline::rules
