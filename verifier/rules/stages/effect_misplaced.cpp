#include <algorithm>

#include <fmt/core.h>

#include "model/compare.h"
#include "model/instruction_index.h"
#include "rules/rule.h"
#include "rules/stages/nearest.h"
#include "support/search_budget.h"

namespace plumbline::rules {
namespace {

/// An optimiser gives line 0 to what it merges, and ptxas then lets the row before run on.
bool may_lack_a_line(const FunctionSubject& subject, const Instruction& instruction,
                     std::span<const Instruction> causes) {
  if (!capabilities(*subject.earlier).line_zero) return false;
  const auto lacks_line = [](const Instruction& cause) {
    return !cause.has_line() && effect_of(cause.kind) != InstructionKind::kOther;
  };
  if (capabilities(subject.function).addresses) {
    return capabilities(*subject.earlier).optimised && std::ranges::any_of(causes, lacks_line);
  }
  // What has no location at all inherits one; unlocated-effect has said so.
  const auto is_unlocated = [&](const Instruction& cause) {
    return cause.chain == nullptr && cause.kind == instruction.kind && !cause.is_generic();
  };
  if (std::ranges::any_of(causes, is_unlocated)) return true;
  return !instruction.has_line() && (causes.size() > 1 || std::ranges::any_of(causes, lacks_line));
}

class EffectJudge {
 public:
  EffectJudge(const FunctionSubject& subject, InstructionKind effect,
              const InstructionIndex& causes, const InstructionIndex& traps)
      : subject_(subject),
        legal_chains_(*subject.legal_chains),
        effect_(effect),
        causes_(causes),
        traps_(traps) {}

  void check(const Instruction& instruction, Findings& findings) {
    const Instruction* mapped = subject_.lineage->origin_of_effect(instruction);
    const bool is_mapped = mapped != nullptr && mapped->effect() == effect_;
    const std::span<const Instruction> causes =
        is_mapped ? std::span(mapped, 1) : legal_chains_.sources_of(effect_);
    // An assert may print its own message.
    const auto is_assert = [](const Instruction& cause) {
      return cause.kind == InstructionKind::kAssert;
    };
    const auto is_right = [&](const Chain& chain) {
      return (is_mapped ? same_positions(&chain, mapped->chain) : causes_.has(chain)) ||
             (instruction.writes_descriptor() && is_of_view(chain)) ||
             (instruction.kind == InstructionKind::kPrint && traps_.has(chain, is_assert));
    };
    if (std::ranges::any_of(possible_chains(subject_.function, instruction), is_right)) return;
    if (may_lack_a_line(subject_, instruction, causes)) {
      subject_.omissions->push_back({Gap::kOriginUnlocated,
                                     fmt::format("some {}s", to_string(effect_)),
                                     "they may come from code that has no line of its own"});
      return;
    }

    const std::string_view any_cause =
        effect_ == InstructionKind::kTrap ? "any assert" : "any store, atomic or print";
    Finding finding{
        .message = fmt::format("a {} does not have the chain of {}", to_string(effect_),
                               is_mapped ? fmt::format("its {}", mapped->op) : any_cause),
        .instructions = {&instruction},
        .origins = causes};
    if (instruction.chain != nullptr) {
      finding.actual = *instruction.chain;
      if (budget_.spend(causes.size())) finding.nearest = nearest_chain(*instruction.chain, causes);
    }
    findings.push_back(std::move(finding));
  }

 private:
  /// Any view may need a descriptor that the kernel writes, such as one that is used in a branch.
  bool is_of_view(const Chain& chain) {
    if (!operations_) operations_.emplace(legal_chains_.earlier().instructions);
    return operations_->has(chain, [](const Instruction& one) {
      return one.op.starts_with("make_") && one.op.ends_with("_view");
    });
  }

  const FunctionSubject& subject_;
  const LegalChains& legal_chains_;
  InstructionKind effect_;
  const InstructionIndex& causes_;
  const InstructionIndex& traps_;
  std::optional<InstructionIndex> operations_;
  SearchBudget budget_;
};

void check_effect_misplaced(const FunctionSubject& subject, Findings& findings) {
  const InstructionIndex writes(subject.legal_chains->sources_of(InstructionKind::kWrite));
  const InstructionIndex traps(subject.legal_chains->sources_of(InstructionKind::kTrap));
  for (const InstructionKind kind : {InstructionKind::kWrite, InstructionKind::kTrap}) {
    EffectJudge judge(subject, kind, kind == InstructionKind::kWrite ? writes : traps, traps);
    for (const Instruction* instruction : effect_instructions(subject.function, kind))
      judge.check(*instruction, findings);
  }
}

}  // namespace

extern constexpr Rule kEffectMisplaced = {
    .id = "effect-misplaced",
    .severity = Severity::kError,
    .summary =
        "Each write to global memory and each trap has the whole chain of an operation that could "
        "cause it.",
    .explanation =
        "These are the instructions that sanitizers and core dumps point at. A write needs the "
        "chain of a store, an atomic or a print, and a trap that of an assert, which may print "
        "too; where the cubin "
        "maps the instruction to an operation or a line of PTX, of that one. Line 0 is accepted "
        "where two effects may have been merged. In full mode the row must be the "
        "operation's, and some inlined call with its callers must cover the address. An effect "
        "that leaves no instruction is dead code, and the trap in the prologue of -O0 is a stack "
        "check: neither counts. A view of a tensor may write too: "
        "its TMA descriptor.",
    .needs = Need::kEarlierStage,
    .is_about_positions = true,
    .may_hide_in_ptx = true,
    .judge_function = check_effect_misplaced,
};

}  // namespace plumbline::rules
