#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "model/compare.h"
#include "rules/rule.h"
#include "rules/stages/nearest.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// Holds instructions of PTX to the operations that they came from.
class PtxLocations {
 public:
  explicit PtxLocations(const FunctionSubject& subject)
      : legal_chains_(*subject.legal_chains),
        is_bare_(subject.lineage->ptx()->debug.has_bare_rows),
        may_lose_line_(!capabilities(*subject.earlier).operations) {}

  bool is_right(const Link& link) {
    const Instruction& instruction = *link.instruction;
    if (!instruction.has_line()) return may_lose_line_;
    const auto [known, is_new] = verdicts_.try_emplace({instruction.chain, link.origins.data()});
    if (is_new) {
      known->second = std::ranges::any_of(link.origins, [&](const Instruction& origin) {
        return reads_as(instruction.chain, origin.chain) ||
               (!link.is_exact && may_stand_for(*instruction.chain, origin));
      });
    }
    return known->second;
  }

 private:
  bool has_several_uses(const Frame& call) const {
    const LegalChains::Chains uses = legal_chains_.chains_from(call);
    return std::ranges::any_of(uses,
                               [&](const Chain* use) { return !same_positions(use, uses[0]); });
  }

  /// PTX names a caller by its position, so past one with several uses it says nothing.
  bool reads_as(const Chain* seen, const Chain* truth) const {
    if (is_bare_) return same_position(seen->frame, truth->frame);
    if (same_positions(seen, truth)) return true;
    for (bool is_call = false; seen != nullptr && truth != nullptr; is_call = true) {
      if (!same_position(seen->frame, truth->frame)) return false;
      if (is_call && has_several_uses(truth->frame)) return true;
      seen = seen->caller;
      truth = truth->caller;
    }
    return false;
  }

  /// Merged code has a common caller, or a call on line 0. A callee that no file defines has frames
  /// of its own.
  bool may_stand_for(const Chain& seen, const Instruction& origin) const {
    const bool is_call = origin.kind == InstructionKind::kCall;
    if (is_call && is_bare_) return true;
    for (const Chain* rest = seen.caller; rest != nullptr; rest = rest->caller) {
      if (rest->frame.line == 0 || (is_call && reads_as(rest, origin.chain))) return true;
    }
    for (const Chain* call = origin.chain->caller; call != nullptr; call = call->caller) {
      if (reads_as(&seen, call)) return true;
    }
    return false;
  }

  const LegalChains& legal_chains_;
  bool is_bare_;
  bool may_lose_line_;
  std::map<std::pair<const Chain*, const Instruction*>, bool> verdicts_;
};

/// The code of `at` is not where `to` says.
Finding misplacement(const Link& at, const Link& to, std::string_view stage) {
  const Instruction& first = to.origins.front();
  const Chain* actual = at.instruction->chain;
  Finding finding{
      .message =
          to.is_exact
              ? fmt::format("the code does not have the location of its origin in the {}", stage)
              : fmt::format("the code has the location of none of its {} in the {}",
                            counted(to.origins.size(), "possible origin"), stage),
      .nearest =
          to.is_exact || actual == nullptr ? first.chain : nearest_chain(*actual, to.origins),
      .origin = to.is_exact ? &first : nullptr,
      .instructions = {at.instruction},
      .parts = {at.range},
      .link = &at,
      .origins = to.origins};
  if (actual != nullptr) finding.actual = *actual;
  return finding;
}

/// ptxas copies the DIEs in their order.
void compare_inlined_calls(const Function& cubin, const Function& ptx, Findings& findings) {
  const auto ours = cubin.debug.inlined_calls();
  const auto theirs = ptx.debug.inlined_calls();
  if (ours.size() != theirs.size()) {
    findings.push_back(
        {.message = fmt::format("the cubin has {}, and its PTX has {}",
                                counted(ours.size(), "inlined call"), theirs.size())});
    return;
  }
  // Only the call itself: its callers are other calls.
  for (size_t index = 0; index < ours.size(); ++index) {
    const Scope& seen = ours[index];
    const Scope& truth = theirs[index];
    const bool is_placed = same_position(seen.call_path->frame, truth.call_path->frame) &&
                           depth(seen.call_path) == depth(truth.call_path);
    if (is_placed && same_linkage_name(*seen.callee, *truth.callee)) continue;
    findings.push_back(
        {.message = fmt::format("the inlined call is one of {} in the PTX{}",
                                describe(*truth.callee), is_placed ? "" : ", elsewhere"),
         .actual = *seen.call_path,
         .nearest = truth.call_path,
         .scope = &seen});
  }
}

void check_wrong_location(const FunctionSubject& subject, Findings& findings) {
  const Links* to_ptx = subject.lineage->to_ptx();
  const Links* to_ir = subject.lineage->to_ir();
  const std::string_view stage = subject.legal_chains->earlier_noun();
  PtxLocations locations(subject);
  if (to_ptx == nullptr) {
    for (const Link& link : to_ir->all) {
      if (!locations.is_right(link)) findings.push_back(misplacement(link, link, stage));
    }
    return;
  }
  for (const Link& link : to_ptx->all) {
    if (link.row_fault == RowFault::kOther) {
      findings.push_back(misplacement(link, link, "PTX"));
    } else if (to_ir != nullptr && link.is_exact) {
      for (const Link& onward : to_ir->of(link.origins.front())) {
        if (!locations.is_right(onward)) findings.push_back(misplacement(link, onward, stage));
      }
    }
  }
  const Function& ptx = *subject.lineage->ptx();
  if (!to_ptx->all.empty() && subject.function.debug.has_bare_rows && ptx.debug.has_bare_rows)
    compare_inlined_calls(subject.function, ptx, findings);
}

}  // namespace

extern constexpr Rule kWrongLocation = {
    .id = "wrong-location",
    .severity = Severity::kError,
    .summary = "An instruction that is linked to its origin has that origin's location.",
    .explanation =
        "The location may be a true one of other code, so only a link can tell. A cubin is linked "
        "to its PTX, and must have what ptxas is known to make of that: see merged-rows. In full "
        "mode it has the same inlined calls too. PTX is linked to Tile IR from tileiras 13.4, and "
        "in part to LLVM IR, where line 0 is accepted, and a common caller for code with several "
        "possible origins. Code that another rule has found misplaced is not reported again. Give "
        "the PTX beside a cubin, or let --toolchain make both.",
    .needs = Need::kPtx,
    .comes_second = true,
    .judge_function = check_wrong_location,
};

}  // namespace plumbline::rules
