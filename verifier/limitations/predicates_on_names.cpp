// Faults that leave each position right, and misname a frame.
#include <algorithm>
#include <array>

#include "limitations/distortion.h"
#include "model/compare.h"
#include "rules/stages/naming.h"

namespace plumbline {
namespace {

bool has_name_of(const Evidence& evidence, const Frame& seen, const Frame& truth) {
  if (const LegalChains* legal_chains = evidence.subject.legal_chains) {
    // That rule objects to the name of another call of the right function.
    if (evidence.finding.rule->id == "wrong-call-site")
      return legal_chains->is_same_name(seen.subprogram, truth.subprogram);
    return is_same_function(*legal_chains, seen.subprogram, *truth.subprogram);
  }
  // A manifest's frame may leave the name open.
  return truth.subprogram->name.empty() ||
         (seen.subprogram != nullptr && seen.subprogram->name == truth.subprogram->name);
}

using MayBeMisnamed = bool (*)(const Evidence&, const Chain& link, bool is_innermost);

/// Whether every position is right, and each wrong name is one that `may_be_wrong` accepts.
template <MayBeMisnamed MayBeWrong>
bool only_names_differ(const Evidence& evidence, const Observation& seen,
                       const Instruction& origin) {
  if (!same_positions(&seen.chain, origin.chain)) return false;
  bool has_wrong_name = false;
  const Chain* truth = origin.chain;
  for (const Chain* rest = &seen.chain; rest != nullptr;
       rest = rest->caller, truth = truth->caller) {
    if (has_name_of(evidence, rest->frame, truth->frame)) continue;
    if (!MayBeWrong(evidence, *rest, rest == &seen.chain)) return false;
    has_wrong_name = true;
  }
  return has_wrong_name;
}

/// A finding against the source has no origins, and starts at the frame that is at fault.
template <MayBeMisnamed MayBeWrong>
bool misnames(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows<only_names_differ<MayBeWrong>>(evidence);
  return finding.actual && MayBeWrong(evidence, *finding.actual, false);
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

bool innermost_named_after_kernel(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Scope* scope = evidence.finding.scope;
  if (scope == nullptr) return shows<only_names_differ<has_kernels_name>>(evidence);
  const auto is_inside = [&](const Scope& other) {
    return other.call_path->caller == scope->call_path &&
           other.call_path->frame.subprogram == scope->callee;
  };
  return scope->callee == function.debug.subprogram &&
         std::ranges::none_of(function.debug.inlined_calls(), is_inside);
}

bool is_inlined(const Evidence& /*evidence*/, const Chain& link, bool /*is_innermost*/) {
  return link.caller != nullptr;
}

bool has_name_of_sibling(const Evidence& evidence, const Chain& link, bool /*is_innermost*/) {
  const Function* earlier = evidence.subject.earlier;
  const auto has_sibling = [&](const Instruction& instruction, bool may_share_line) {
    for (const Chain* other = instruction.chain; other != nullptr && other->caller != nullptr;
         other = other->caller) {
      if ((may_share_line || !same_position(other->frame, link.frame)) &&
          same_position(other->caller->frame, link.caller->frame) &&
          same_linkage_name(other->frame, link.frame))
        return true;
    }
    return false;
  };
  const auto is_in_cubin = [&](const Instruction& instruction) {
    return has_sibling(instruction, false);
  };
  // A macro may define both on one line, which only the earlier stage can show.
  const auto is_in_input = [&](const Instruction& instruction) {
    return has_sibling(instruction, true);
  };
  // A dropped frame makes siblings in the cubin that the earlier stage does not have.
  return link.caller != nullptr &&
         (std::ranges::any_of(evidence.subject.function.instructions, is_in_cubin) ||
          (earlier != nullptr && std::ranges::any_of(earlier->instructions, is_in_input)));
}

constexpr auto kNamePredicates = std::to_array<Predicate>({
    {.name = "innermost-named-after-kernel",
     .description = "every position is right, and an inlined frame has the kernel's name where it "
                    "is the innermost, or in line mode where its helper has code of its own",
     .holds = innermost_named_after_kernel},
    {.name = "name-of-sibling",
     .description = "every position is right, and an inlined frame has the name of other code that "
                    "is inlined at the same call",
     .holds = misnames<has_name_of_sibling>},
    {.name = "inlined-names-differ",
     .description = "every position is right, and only inlined frames have wrong names",
     .holds = misnames<is_inlined>},
});

}  // namespace

std::span<const Predicate> predicates_on_names() {
  return kNamePredicates;
}

}  // namespace plumbline
