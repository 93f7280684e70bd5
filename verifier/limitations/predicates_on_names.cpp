// Faults that leave each position right, and misname a frame.
#include <algorithm>
#include <array>

#include "limitations/distortion.h"
#include "model/compare.h"
#include "rules/stages/naming.h"

namespace plumbline {
namespace {

using MayBeMisnamed = bool (*)(const Evidence&, const Chain& link, bool is_innermost);

/// Whether every position is right, and each wrong name is one that `MayBeWrong` accepts.
template <MayBeMisnamed MayBeWrong>
bool is_only_misnamed(const Evidence& evidence, const Chain& seen, const Chain* truth) {
  if (!same_positions(&seen, truth)) return false;
  bool has_wrong_name = false;
  for (const Chain* rest = &seen; rest != nullptr; rest = rest->caller, truth = truth->caller) {
    if (has_name_of(evidence, rest->frame, truth->frame)) continue;
    if (!MayBeWrong(evidence, *rest, rest == &seen)) return false;
    has_wrong_name = true;
  }
  return has_wrong_name;
}

/// A full-mode row may belong to any call that covers it, and a finding shows only one of those.
template <MayBeMisnamed MayBeWrong>
bool only_names_differ(const Evidence& evidence, const Observation& seen,
                       const Instruction& origin) {
  if (!seen.is_row) return is_only_misnamed<MayBeWrong>(evidence, seen.chain, origin.chain);
  return std::ranges::any_of(possible_chains(evidence.subject.function, *seen.instruction),
                             [&](const Chain& chain) {
                               return is_only_misnamed<MayBeWrong>(evidence, chain, origin.chain);
                             });
}

/// A finding against the source has no origins, and starts at the frame that is at fault.
template <MayBeMisnamed MayBeWrong>
bool misnames(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows_on_own_line<only_names_differ<MayBeWrong>>(evidence);
  return finding.actual && MayBeWrong(evidence, *finding.actual, false);
}

bool innermost_named_after_kernel(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Scope* scope = evidence.finding.scope;
  if (scope == nullptr) return shows_on_own_line<only_names_differ<has_kernels_name>>(evidence);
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

/// Another line of the same misnamed helper is no sibling.
bool is_rightly_named(const FunctionSubject& subject, const Frame& frame) {
  if (const LegalChains* legal_chains = subject.legal_chains) {
    return std::ranges::any_of(legal_chains->chains_from(frame), [&](const Chain* legal) {
      return legal_chains->is_same_name(frame.subprogram, legal->frame.subprogram);
    });
  }
  return subject.sources == nullptr ||
         std::ranges::none_of(subject.sources->faults, [&](const SourceFault& fault) {
           return fault.chain && fault.chain->frame == frame;
         });
}

bool has_name_of_sibling(const Evidence& evidence, const Chain& link, bool /*is_innermost*/) {
  const Function* earlier = evidence.subject.earlier;
  const auto has_sibling = [&](const Instruction& instruction, bool is_true) {
    for (const Chain* other = instruction.chain; other != nullptr && other->caller != nullptr;
         other = other->caller) {
      if (!same_position(other->caller->frame, link.caller->frame) ||
          !same_linkage_name(other->frame, link.frame))
        continue;
      // A macro may define both on one line, which only the earlier stage can show.
      if (is_true || (!same_position(other->frame, link.frame) &&
                      is_rightly_named(evidence.subject, other->frame)))
        return true;
    }
    return false;
  };
  const auto is_in_cubin = [&](const Instruction& one) { return has_sibling(one, false); };
  const auto is_in_input = [&](const Instruction& one) { return has_sibling(one, true); };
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
     .description =
         "every position is right, and an inlined frame has the true name of other code that "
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
