#include "limitations/distortion.h"

#include "model/compare.h"
#include "rules/stages/naming.h"
#include "support/text.h"

namespace plumbline {

bool omits_only_same_line_frames(const Chain* seen, const Chain* whole) {
  for (; seen != nullptr && whole != nullptr; whole = whole->caller) {
    const Chain* caller = whole->caller;
    const bool may_go =
        caller != nullptr && caller->frame.line == whole->frame.line && depth(whole) > depth(seen);
    const bool is_there = same_position(seen->frame, whole->frame);
    if (may_go && (!is_there || same_position(seen->frame, caller->frame))) continue;
    if (!is_there) return false;
    seen = seen->caller;
  }
  return seen == nullptr && whole == nullptr;
}

bool keeps_only_ends(const Chain* seen, const Chain* whole) {
  return omits_frames_of(seen, whole) && same_position(outermost(*seen), outermost(*whole));
}

bool follows_line_zero(const Function& function, const Instruction& instruction) {
  if (!capabilities(function).text_lines || instruction.is_in_callee() || !instruction.has_line())
    return false;
  const auto true_line = [](const Instruction& one) {
    return one.chain->frame.line - one.lines_into_assembly();
  };
  const auto has_same_location = [&](const Instruction& one) {
    return one.chain == instruction.chain ||
           (instruction.lines_into_assembly() != 0 && one.has_line() && !one.is_inlined() &&
            true_line(one) == true_line(instruction));
  };
  auto before = function.instructions.begin() + instruction.index;
  while (before != function.instructions.begin() && has_same_location(*before)) --before;
  return before->chain != nullptr && !before->has_line();
}

bool has_name_of(const Evidence& evidence, const Frame& seen, const Frame& truth) {
  if (const LegalChains* legal_chains = evidence.subject.legal_chains) {
    if (evidence.finding.rule->harm == Harm::kOtherCall)
      return legal_chains->is_same_name(seen.subprogram, truth.subprogram);
    return is_same_function(*legal_chains, seen.subprogram, *truth.subprogram);
  }
  // A manifest's frame may leave the name open.
  return truth.subprogram->name.empty() ||
         (seen.subprogram != nullptr && seen.subprogram->name == truth.subprogram->name);
}

bool has_kernels_name(const Evidence& evidence, const Chain& seen, bool is_innermost) {
  if (seen.caller == nullptr || seen.frame.subprogram == nullptr ||
      seen.frame.subprogram->linkage_name != evidence.subject.function.symbol)
    return false;
  // In line mode ptxas keeps the name from the helper's own code, where it is the innermost.
  const Function* earlier = evidence.subject.earlier;
  return is_innermost ||
         (earlier != nullptr && evidence.subject.function.debug.mode == Mode::kLine &&
          std::ranges::any_of(earlier->instructions, [&](const Instruction& operation) {
            return operation.chain != nullptr &&
                   same_positions(operation.chain->caller, seen.caller);
          }));
}

bool is_named_operation(const Evidence& evidence, const Instruction& origin) {
  return contains(evidence.arguments.operations, origin.op);
}

bool is_line_of_assembly(const Evidence& evidence, const Frame& seen, const Instruction& origin) {
  return contains(evidence.arguments.offsets, seen.line - origin.chain->frame.line) &&
         is_named_operation(evidence, origin) && same_file(seen, origin.chain->frame);
}

}  // namespace plumbline
