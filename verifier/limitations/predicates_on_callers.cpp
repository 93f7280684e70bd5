// Faults that drop, repeat or exchange the callers of a line.
#include <algorithm>
#include <array>
#include <map>

#include "limitations/distortion.h"
#include "model/compare.h"
#include "rules/stages/naming.h"

namespace plumbline {
namespace {

/// Whether the call at the head of `call_path` stands where a line of assembly in its callee lands.
bool is_shadowed_call(const Evidence& evidence, const Chain& call_path) {
  const Function* earlier = evidence.subject.earlier;
  return earlier != nullptr &&
         std::ranges::any_of(earlier->instructions, [&](const Instruction& operation) {
           return operation.chain != nullptr &&
                  same_positions(operation.chain->caller, &call_path) &&
                  is_line_of_assembly(evidence, call_path.frame, operation);
         });
}

bool call_frame_repeated(const Evidence& evidence, const Observation& seen,
                         const Instruction& origin) {
  const Chain* call = seen.chain.caller;
  while (call != nullptr && call->caller != nullptr &&
         same_position(call->frame, call->caller->frame)) {
    call = call->caller;
  }
  return call != seen.chain.caller && same_positions(call, origin.chain->caller) &&
         (same_position(seen.chain.frame, origin.chain->frame) ||
          is_line_of_assembly(evidence, seen.chain.frame, origin)) &&
         is_shadowed_call(evidence, *call);
}

bool middle_frames_dropped(const Evidence& evidence, const Observation& seen,
                           const Instruction& origin) {
  if (!origin.nests_in_callee() || !same_position(seen.chain.frame, origin.chain->frame))
    return false;
  if (!seen.is_row) return keeps_only_ends(&seen.chain, origin.chain);
  return std::ranges::any_of(
      possible_chains(evidence.subject.function, *seen.instruction),
      [&](const Chain& chain) { return keeps_only_ends(&chain, origin.chain); });
}

/// Whether a run of a cubin is linked to PTX, and all that it came from passes `test`.
template <typename Test>
bool comes_from_ptx_that(const FunctionSubject& subject, const Instruction& run, const Test& test) {
  const Links* links = subject.lineage != nullptr ? subject.lineage->to_ptx() : nullptr;
  const std::span<const Link> own = links != nullptr ? links->of(run) : std::span<const Link>();
  return !own.empty() && std::ranges::all_of(own, [&](const Link& link) {
    return link.is_exact && link.row_fault == RowFault::kNone && test(link.origins.front());
  });
}

bool instruction_without_callers(const Evidence& evidence, const Observation& seen,
                                 const Instruction& origin) {
  const Function& function = evidence.subject.function;
  // The line is repeated without its callers, so it is usually there with them too.
  const auto has_whole_chain = [&](const Instruction& instruction) {
    return same_positions(instruction.chain, origin.chain);
  };
  const auto follows_it_in_ptx = [&](const Instruction& instruction) {
    return follows_line_zero(*evidence.subject.lineage->ptx(), instruction);
  };
  return seen.chain.caller == nullptr && origin.is_inlined() &&
         same_position(seen.chain.frame, origin.chain->frame) &&
         (follows_line_zero(function, *seen.instruction) ||
          comes_from_ptx_that(evidence.subject, *seen.instruction, follows_it_in_ptx) ||
          std::ranges::any_of(function.instructions, has_whole_chain));
}

/// A cubin has no line 0 to show. But the helper keeps its callers on lines to either side.
bool lies_in_inlined_helper(const Function& function, const Frame& row) {
  std::map<const Subprogram*, Range> spans;
  for (const Chain* chain : distinct_chains(function)) {
    const Frame& frame = chain->frame;
    if (chain->caller == nullptr || frame.file != row.file) continue;
    Range& span = spans.try_emplace(frame.subprogram, Range{frame.line, frame.line}).first->second;
    span = {std::min<uint64_t>(span.begin, frame.line), std::max<uint64_t>(span.end, frame.line)};
  }
  return std::ranges::any_of(spans, [&](const auto& one) {
    return one.second.begin < row.line && row.line < one.second.end;
  });
}

bool callers_dropped(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows_on_own_line<instruction_without_callers>(evidence);
  if (capabilities(evidence.subject.function).addresses) {
    return finding.actual && !finding.instructions.empty() &&
           std::ranges::none_of(finding.instructions, &Instruction::is_inlined) &&
           lies_in_inlined_helper(evidence.subject.function, finding.actual->frame);
  }
  return !finding.instructions.empty() &&
         std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
           return !instruction->is_inlined() &&
                  follows_line_zero(evidence.subject.function, *instruction);
         });
}

/// Where the PTX is at hand, a fault of ptxas's rows excuses only what it predicts.
bool is_predicted(const Evidence& evidence, const Observation& seen) {
  const Lineage* lineage = evidence.subject.lineage;
  return lineage == nullptr || lineage->has_predicted_rows(*seen.instruction);
}

/// The calls of an unrolled loop differ only in their linkage names.
bool is_other_round(const LegalChains* legal_chains, const Chain& seen, const Chain& truth) {
  if (legal_chains == nullptr || same_chain(&seen, &truth)) return false;
  const Naming naming = judge_names(*legal_chains, seen);
  return naming.is_one_call && naming.wrong_frames.empty();
}

bool same_line_inherited(const Evidence& evidence, const Observation& seen,
                         const Instruction& origin) {
  const LegalChains* legal_chains = evidence.subject.legal_chains;
  const bool is_legal =
      legal_chains == nullptr || (seen.is_row ? legal_chains->allows(seen.chain)
                                              : !legal_chains->chains_at(seen.chain, 1).empty());
  const bool differs = evidence.subject.function.debug.has_bare_rows
                           ? !same_file(seen.chain.frame, origin.chain->frame)
                           : !same_positions(&seen.chain, origin.chain) ||
                                 is_other_round(legal_chains, seen.chain, *origin.chain);
  return seen.chain.frame.line == origin.chain->frame.line && !seen.instruction->has_own_row() &&
         differs && is_legal && is_predicted(evidence, seen);
}

bool instruction_without_same_line_frame(const Evidence& evidence, const Observation& seen,
                                         const Instruction& origin) {
  return depth(&seen.chain) < depth(origin.chain) &&
         omits_only_same_line_frames(&seen.chain, origin.chain) && is_predicted(evidence, seen);
}

bool same_line_frame_dropped(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_absence() || !finding.promise.empty())
    return shows_on_own_line<instruction_without_same_line_frame>(evidence);
  // No inlined frame is left, so each must have been on its caller's line.
  return !finding.origins.empty() &&
         std::ranges::all_of(finding.origins, [](const Instruction& origin) {
           const Chain kernel_frame{outermost(*origin.chain)};
           return omits_only_same_line_frames(&kernel_frame, origin.chain);
         });
}

bool latest_caller(const Evidence& evidence, const Observation& seen, const Instruction& origin) {
  const LegalChains* legal_chains = evidence.subject.legal_chains;
  const Chain* call = seen.chain.caller;
  const Chain* true_call = origin.chain->caller;
  if (legal_chains == nullptr || depth(call) < 2 || depth(true_call) < 2 ||
      !same_position(seen.chain.frame, origin.chain->frame) || same_chain(call, true_call)) {
    return false;
  }
  // The chain is right up to a call inside a helper, and goes on as another use of that position.
  for (; call->caller != nullptr && true_call->caller != nullptr &&
         same_position(call->frame, true_call->frame);
       call = call->caller, true_call = true_call->caller) {
    if (judge_names(*legal_chains, *call, legal_chains->chains_at(*call)).is_one_call) return true;
  }
  return false;
}

/// The repeated row shifts every later one of its section.
bool follows_inlined_entry(const FunctionSubject& subject) {
  const Function& function = subject.function;
  const Chain* entry = function.instructions.front().chain;
  if (subject.legal_chains != nullptr && entry != nullptr &&
      std::ranges::any_of(subject.legal_chains->chains_from(entry->frame), &Chain::caller)) {
    return true;
  }
  return std::ranges::any_of(subject.artifact.functions, [&](const Function& other) {
    return other.section == function.section && other.begin <= function.begin &&
           !other.instructions.empty() && other.instructions.front().is_inlined();
  });
}

bool skips_to_outer_call(const Evidence& /*evidence*/, const Observation& seen,
                         const Instruction& origin) {
  const Chain* rest = &seen.chain;
  bool has_skipped = false;
  for (const Chain* truth = origin.chain; truth != nullptr; truth = truth->caller) {
    if (rest == nullptr || !same_position(rest->frame, truth->frame)) return false;
    for (const Chain* outer = truth->caller; outer != nullptr; outer = outer->caller) {
      if (rest == &seen.chain || depth(outer) < depth(rest) ||
          outer->frame.line != truth->frame.line || !same_file(outer->frame, truth->frame))
        continue;
      truth = outer;
      has_skipped = true;
    }
    rest = rest->caller;
  }
  return rest == nullptr && has_skipped;
}

bool keeps_innermost_frame(const Evidence& /*evidence*/, const Observation& seen,
                           const Instruction& origin) {
  return origin.is_inlined() && same_position(seen.chain.frame, origin.chain->frame);
}

bool entry_row_repeated(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Finding& finding = evidence.finding;
  if (function.instructions.empty()) return false;
  if (!finding.is_against_source)
    return follows_inlined_entry(evidence.subject) &&
           shows_on_own_line<keeps_innermost_frame>(evidence);
  const Chain* entry = function.instructions.front().chain;
  return entry != nullptr && entry->caller == nullptr && finding.actual == *entry;
}

bool follows_omitted_call(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const Function* earlier = evidence.subject.earlier;
  if (finding.origins.empty()) {
    return !finding.instructions.empty() &&
           std::ranges::all_of(finding.instructions, &Instruction::has_unknown_caller);
  }
  const auto repeats_its_line = [](const Instruction& one) {
    return one.is_inlined() && one.chain->frame.line == one.chain->caller->frame.line;
  };
  return earlier != nullptr && std::ranges::any_of(earlier->instructions, repeats_its_line) &&
         shows_on_own_line<keeps_innermost_frame>(evidence);
}

bool is_call_without_range(const Evidence& evidence, const Observation& seen,
                           const Instruction& origin) {
  return seen.is_row && same_position(seen.chain.frame, origin.chain->frame) &&
         std::ranges::any_of(evidence.subject.function.debug.inlined_calls(),
                             [&](const Scope& scope) {
                               return scope.hull().is_empty() &&
                                      same_positions(scope.call_path, origin.chain->caller);
                             });
}

bool call_on_line_zero(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (finding.scope == nullptr || finding.nearest == nullptr) return false;
  return std::ranges::count(frames_of(finding.scope->call_path), 0U, &Frame::line) > 0 &&
         omits_frames_of(finding.scope->call_path, finding.nearest);
}

bool is_code_of_twin_store(const Evidence& evidence, const Observation& seen,
                           const Instruction& origin) {
  const Function* earlier = evidence.subject.earlier;
  if (earlier == nullptr || seen.instruction->kind != InstructionKind::kOther ||
      !same_position(seen.chain.frame, origin.chain->frame))
    return false;
  const bool is_unmapped =
      comes_from_ptx_that(evidence.subject, *seen.instruction,
                          [](const Instruction& ptx) { return !ptx.mapped_operation(); });
  return std::ranges::any_of(earlier->instructions, [&](const Instruction& twin) {
    const bool is_twin_store = origin.kind == InstructionKind::kStore && twin.op == origin.op;
    return (is_unmapped || is_twin_store) && twin.chain != origin.chain &&
           same_positions(&seen.chain, twin.chain);
  });
}

/// Follows a chain outwards beside the true one, and counts the faults that it takes to explain it.
class FaultCounter {
 public:
  FaultCounter(const Evidence& evidence, const LegalChains& legal_chains)
      : evidence_(evidence), legal_chains_(legal_chains) {}

  bool takes_two(const Chain* seen, const Instruction& origin) const {
    if (is_line_of_assembly(evidence_, seen->frame, origin))
      return follows(seen->caller, origin.chain->caller, 1, true);
    return follows(seen, origin.chain, 0, false);
  }

 private:
  /// The rest is that of some other row, whose own frames may be at fault too.
  bool has_true_frames(const Chain* seen) const {
    return std::ranges::all_of(frames_of(seen), [&](const Frame* frame) {
      return !legal_chains_.chains_from(*frame, 1).empty();
    });
  }

  bool is_ambiguous(const Frame& call) const {
    const LegalChains::Chains uses = legal_chains_.chains_from(call);
    return std::ranges::any_of(
        uses, [&](const Chain* use) { return !same_positions(use, uses.front()); });
  }

  bool follows(const Chain* seen, const Chain* truth, int faults, bool is_call) const {
    if (seen == nullptr || truth == nullptr) return seen == truth && faults > 1;
    const bool has_callers_line =
        truth->caller != nullptr && truth->caller->frame.line == truth->frame.line;
    if (has_callers_line && follows(seen, truth->caller, faults + 1, is_call)) return true;
    if (seen->frame.line != truth->frame.line) return false;
    const bool is_right = same_position(seen->frame, truth->frame);
    if (is_right && follows(seen->caller, truth->caller, faults, true)) return true;

    // From here on it is another row: one with the same line number, or a later use of this call.
    const bool is_other_row =
        !is_right || (is_call && seen->caller != nullptr && is_ambiguous(truth->frame));
    const bool is_second_fault =
        faults > 0 || !legal_chains_.allows(*seen) || (is_call && !is_right);
    return is_other_row && is_second_fault && has_true_frames(seen);
  }

  const Evidence& evidence_;
  const LegalChains& legal_chains_;
};

bool faults_combine(const Evidence& evidence, const Observation& seen, const Instruction& origin) {
  const LegalChains* legal_chains = evidence.subject.legal_chains;
  return legal_chains != nullptr && !seen.is_row && is_predicted(evidence, seen) &&
         FaultCounter(evidence, *legal_chains).takes_two(&seen.chain, origin);
}

constexpr auto kCallerPredicates = std::to_array<Predicate>({
    {.name = "call-frame-repeated",
     .description =
         "an operation's call site appears twice, and is on its line plus one of the offsets",
     .holds = shows<call_frame_repeated>,
     .takes_lines = true},
    {.name = "middle-frames-dropped",
     .description = "the innermost and outermost frames of a location whose call sites nest in the "
                    "callee, with others missing",
     .holds = shows_on_own_line<middle_frames_dropped>},
    {.name = "callers-dropped",
     .description = "the innermost frame of an inlined operation, with no caller, after a .loc of "
                    "line 0 or while other code keeps the whole chain; in a cubin alone, a line "
                    "between two of a helper that keep their callers",
     .holds = callers_dropped},
    {.name = "same-line-inherited",
     .description = "the code has no row of its own, and inherits a true row with the same line "
                    "number as its operation",
     .holds = shows_on_own_line<same_line_inherited>,
     .needs_operation_map = true},
    {.name = "same-line-frame-dropped",
     .description = "the only frames missing are those that have their caller's line number",
     .holds = same_line_frame_dropped},
    {.name = "latest-caller",
     .description = "the chain is right up to a call inside a helper, and goes on as another call "
                    "of that helper",
     .holds = shows_on_own_line<latest_caller>,
     .needs_operation_map = true,
     .may_hide_in_ptx = true,
     .is_open_in_ptx = true},
    {.name = "skips-to-outer-call",
     .description = "the only frames missing lie between two calls on one line",
     .holds = shows_on_own_line<skips_to_outer_call>},
    {.name = "follows-omitted-call",
     .description = "a caller is unknown; or a frame of the function has its caller's line number, "
                    "and only the callers of an inlined line are wrong",
     .holds = follows_omitted_call},
    {.name = "call-without-range",
     .description = "the row is right, and the inlined call that should cover it has no addresses",
     .holds = shows_on_own_line<is_call_without_range>},
    {.name = "call-on-line-zero",
     .description = "an inlined call is on line 0, and its other frames are right",
     .holds = call_on_line_zero},
    {.name = "code-of-twin-store",
     .description = "an instruction that does not write has the chain of another call than the "
                    "operation map says, and prepares a store or has no operation in the PTX",
     .holds = shows_on_own_line<is_code_of_twin_store>,
     .needs_operation_map = true,
     .may_hide_in_ptx = true},
    {.name = "faults-combine",
     .description = "two or more of these explain the chain: a frame on its caller's line is "
                    "dropped, a row with the same line number is taken, a call takes the callers "
                    "of another use, an operation is late by one of the offsets",
     .holds = shows<faults_combine>,
     .takes_lines = true},
    {.name = "entry-row-repeated",
     .description = "a function begins with inlined code, or follows one that does, and "
                    "only the callers of an inlined line are wrong",
     .holds = entry_row_repeated},
});

}  // namespace

std::span<const Predicate> predicates_on_callers() {
  return kCallerPredicates;
}

}  // namespace plumbline
