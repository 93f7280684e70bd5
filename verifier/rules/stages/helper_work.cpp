#include "rules/stages/helper_work.h"

#include <algorithm>
#include <unordered_set>

#include "model/callees.h"

namespace plumbline {
namespace {

/// In LLVM IR or PTX. A product and a sum may each fuse into their caller's; a third cannot.
std::vector<Instruction> lasting_work(const Function& earlier, const Function& later) {
  const bool may_still_call = capabilities(later).addresses || has_calls(later);
  std::map<const Chain*, int> arithmetic_by_call;
  std::set<std::pair<std::string_view, uint32_t>> lines_left;
  for (const Chain* chain : distinct_chains(later))
    lines_left.emplace(chain->frame.file->normal, chain->frame.line);
  // Behind a branch it may be dead. Had it been charged to its call, that line would have code.
  bool may_be_skipped = false;
  const auto is_dead = [&](const Instruction& instruction) {
    const Frame& call = outermost(*instruction.chain);
    return may_be_skipped && !lines_left.contains({call.file->normal, call.line});
  };
  std::vector<Instruction> work;
  for (const Instruction& instruction : earlier.instructions) {
    may_be_skipped = may_be_skipped || instruction.op == "br" || instruction.op == "switch" ||
                     instruction.op.starts_with("bra");
    if (!instruction.is_inlined() || !instruction.has_line() ||
        (instruction.is_in_callee() && may_still_call))
      continue;
    if (is_dead(instruction)) continue;
    const bool is_access =
        instruction.kind == InstructionKind::kAtomic ||
        (!instruction.is_generic() && (instruction.kind == InstructionKind::kLoad ||
                                       instruction.kind == InstructionKind::kStore));
    if (is_access ||
        (instruction.is_arithmetic() && ++arithmetic_by_call[instruction.chain->caller] > 2)) {
      work.push_back(instruction);
    }
  }
  return work;
}

}  // namespace

std::vector<Instruction> work_of_helpers(const FunctionSubject& subject) {
  const LegalChains& legal_chains = *subject.legal_chains;
  const Function& later = subject.function;
  const Function& earlier = legal_chains.earlier();
  const bool writes = !effect_instructions(later, InstructionKind::kWrite).empty();
  std::vector<Instruction> work;
  if (!capabilities(earlier).operations) {
    if (writes) work = lasting_work(earlier, later);
    // Code that is still on a helper's line has lost that frame's callers.
    for (const Chain* row : distinct_chains(later)) {
      if (later.debug.has_bare_rows || row->frame.line == 0) continue;
      const LegalChains::Chains origins = legal_chains.chains_from(row->frame);
      if (!origins.empty() && std::ranges::all_of(origins, &Chain::caller))
        work.push_back({.chain = origins.front()});
    }
    return work;
  }
  std::unordered_set<const Instruction*> with_code;
  for (const Instruction& instruction : later.instructions)
    with_code.insert(subject.lineage->mapped_operation(instruction));
  for (const Instruction& operation : earlier.instructions) {
    const bool left_code = subject.lineage->has_operation_map()
                               ? with_code.contains(&operation)
                               : writes && operation.does_lasting_work();
    if (left_code && operation.is_inlined()) work.push_back(operation);
  }
  return work;
}

}  // namespace plumbline
