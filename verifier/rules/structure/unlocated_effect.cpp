#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_unlocated_effect(const FunctionSubject& subject, Findings& findings) {
  const std::vector<Instruction>& instructions = subject.function.instructions;
  if (std::ranges::none_of(instructions, &Instruction::chain)) return;
  for (const Instruction& instruction : instructions) {
    if (instruction.chain != nullptr || instruction.is_generic() ||
        effect_of(instruction.kind) == InstructionKind::kOther)
      continue;
    findings.push_back({.message = fmt::format("{} has no location", instruction.op),
                        .instructions = {&instruction}});
  }
}

}  // namespace

extern constexpr Rule kUnlocatedEffect = {
    .id = "unlocated-effect",
    .severity = Severity::kError,
    .summary = "Where a function has locations, each store, atomic, assert and print has one.",
    .explanation =
        "An operation without a location takes the line of whatever is scheduled before it, so a "
        "fault or a failed assert is charged to unrelated code. Other operations, such as the "
        "implicit return or a store that may go to the stack, may be unknown.",
    .harm = Harm::kUnlocated,
    .judge_function = check_unlocated_effect,
};

}  // namespace plumbline::rules
