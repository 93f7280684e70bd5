#include "limitations/predicates.h"

#include <algorithm>
#include <array>

#include "model/compare.h"
#include "rules/by_file.h"
#include "rules/stages/naming.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// A location as the cubin has it.
struct Sighting {
  Chain chain;
  const Site* site = nullptr;
  /// A full-mode row, which says nothing of its callers.
  bool is_row = false;
};

/// Whether the fault would turn the location of `origin` into `seen`.
using Distortion = bool (*)(const Evidence&, const Sighting& seen, const Site& origin);

/// Every site at fault must be a distorted origin. An absent chain needs one such site instead.
template <Distortion IsDistorted>
bool shows(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const auto is_explained = [&](const Sighting& seen) {
    return std::ranges::any_of(finding.origins, [&](const Site& origin) {
      return origin.chain != nullptr && IsDistorted(evidence, seen, origin);
    });
  };
  if (finding.is_absence()) {
    return std::ranges::any_of(finding.instead, [&](const SiteChain& other) {
      return is_explained({other.chain, other.site});
    });
  }
  const bool is_row = evidence.subject.function.mode == Mode::kFull;
  return finding.actual && !finding.sites.empty() &&
         std::ranges::all_of(finding.sites, [&](const Site* site) {
           return is_explained({*finding.actual, site, is_row});
         });
}

bool is_printed_module(const SourcePath& file) {
  constexpr size_t kHashDigits = 64;
  const std::string_view name = base_name(file.text);
  return is_tile_ir_listing(name) && name.size() == kTileIrListingPrefix.size() + kHashDigits;
}

bool kernel_in_printed_module(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Finding& finding = evidence.finding;
  const auto is_printed = [](const Site& site) {
    return site.chain != nullptr && site.chain->caller == nullptr &&
           is_printed_module(*site.chain->frame.file);
  };
  // With the bytecode, other rules judge the remaining rows. Without it nothing would.
  const auto is_prologue = [&](const Site& site) {
    return site.chain == function.sites.front().chain;
  };
  if (evidence.subject.baseline == nullptr &&
      !std::ranges::all_of(function.sites, [&](const Site& site) {
        return is_printed(site) || is_prologue(site);
      })) {
    return false;
  }
  if (finding.is_absence()) return std::ranges::any_of(function.sites, is_printed);
  return !finding.sites.empty() &&
         std::ranges::all_of(finding.sites, [&](const Site* site) { return is_printed(*site); });
}

bool is_line_of_assembly(const Evidence& evidence, const Frame& seen, const Site& origin) {
  const PredicateArguments& arguments = evidence.arguments;
  return contains(arguments.offsets, seen.line - origin.chain->frame.line) &&
         contains(arguments.operations, origin.op) && same_file(seen, origin.chain->frame);
}

bool line_after_operation(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  return is_line_of_assembly(evidence, seen.chain.frame, origin) &&
         (seen.is_row || same_positions(seen.chain.caller, origin.chain->caller));
}

bool call_frame_repeated(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  const Chain* repeat = seen.chain.caller;
  return repeat != nullptr && is_line_of_assembly(evidence, repeat->frame, origin) &&
         same_positions(repeat->caller, origin.chain->caller) &&
         same_position(repeat->frame, origin.chain->caller->frame);
}

bool keeps_only_ends(const Chain* seen, const Chain* whole) {
  return omits_frames_of(seen, whole) && same_position(outermost(*seen), outermost(*whole));
}

bool middle_frames_dropped(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  if (!origin.nests_in_callee || !same_position(seen.chain.frame, origin.chain->frame))
    return false;
  if (!seen.is_row) return keeps_only_ends(&seen.chain, origin.chain);
  return std::ranges::any_of(
      possible_chains(evidence.subject.function, *seen.site),
      [&](const Chain& chain) { return keeps_only_ends(&chain, origin.chain); });
}

bool has_names_of(const Evidence& evidence, const Chain* seen, const Chain* truth) {
  for (; seen != nullptr; seen = seen->caller, truth = truth->caller) {
    const Subprogram* claimed = seen->frame.subprogram;
    const Subprogram& named = *truth->frame.subprogram;
    const Baseline* baseline = evidence.subject.baseline;
    if (baseline != nullptr
            ? !is_same_function(*baseline, claimed, named)
            : claimed == nullptr || (!named.name.empty() && claimed->name != named.name)) {
      return false;
    }
  }
  return true;
}

bool site_named_after_kernel(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  const Subprogram* claimed = seen.chain.frame.subprogram;
  return claimed != nullptr && claimed->linkage_name == evidence.subject.function.symbol &&
         seen.chain.caller != nullptr && same_positions(&seen.chain, origin.chain) &&
         has_names_of(evidence, seen.chain.caller, origin.chain->caller);
}

bool innermost_named_after_kernel(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const InlinedScope* scope = evidence.finding.scope;
  if (scope == nullptr) return shows<site_named_after_kernel>(evidence);
  const auto is_inside = [&](const InlinedScope& other) {
    return other.call_path->caller == scope->call_path &&
           other.call_path->frame.subprogram == scope->callee;
  };
  return scope->callee == function.subprogram && std::ranges::none_of(function.scopes, is_inside);
}

bool input_has_no_locations(const Evidence& evidence) {
  const Function* earlier = evidence.subject.earlier;
  return earlier != nullptr && earlier->mode == Mode::kNone;
}

bool input_has_empty_file_name(const Evidence& evidence) {
  const Function* earlier = evidence.subject.earlier;
  const std::vector<const Site*>& sites = evidence.finding.sites;
  return earlier != nullptr && !sites.empty() && std::ranges::all_of(sites, [&](const Site* site) {
           return site->chain != nullptr &&
                  std::ranges::any_of(earlier->sites, [&](const Site& origin) {
                    return origin.chain != nullptr && origin.chain->frame.file->text.empty() &&
                           origin.chain->frame.line == site->chain->frame.line;
                  });
         });
}

bool callers_dropped(const Evidence& /*evidence*/, const Sighting& seen, const Site& origin) {
  return seen.chain.caller == nullptr && origin.chain->caller != nullptr &&
         same_position(seen.chain.frame, origin.chain->frame);
}

bool same_line_inherited(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  const Baseline* baseline = evidence.subject.baseline;
  const bool is_legal =
      baseline == nullptr || (seen.is_row ? baseline->has_frame(seen.chain.frame)
                                          : !baseline->chains_at(seen.chain).empty());
  const bool differs = evidence.subject.function.mode == Mode::kFull
                           ? !same_file(seen.chain.frame, origin.chain->frame)
                           : !same_positions(&seen.chain, origin.chain);
  return seen.chain.frame.line == origin.chain->frame.line && !seen.site->has_own_row() &&
         differs && is_legal;
}

bool latest_caller(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  const Baseline* baseline = evidence.subject.baseline;
  const Chain* call = seen.chain.caller;
  const Chain* true_call = origin.chain->caller;
  if (baseline == nullptr || depth(call) < 2 || depth(true_call) < 2 ||
      !same_position(seen.chain.frame, origin.chain->frame) || same_chain(call, true_call)) {
    return false;
  }
  // The chain is right up to a call whose position has several uses, and goes on as another use.
  for (; call->caller != nullptr && true_call != nullptr &&
         same_position(call->frame, true_call->frame);
       call = call->caller, true_call = true_call->caller) {
    if (std::ranges::any_of(baseline->chains_at(*call),
                            [&](const Chain* legal) { return same_chain(legal, call); }))
      return true;
    if (true_call->caller == nullptr) break;
  }
  return false;
}

bool several_compile_units(const Artifact& input) {
  return input.compile_units > 1;
}

constexpr auto kPredicates = std::to_array<Predicate>({
    {.name = "kernel-in-printed-module",
     .description = "the code at fault is in the file tile-ir-<64 hex digits>, or a chain is "
                    "absent from a kernel that has such code",
     .holds = kernel_in_printed_module},
    {.name = "line-after-operation",
     .description =
         "the same file and callers as one of the operations, and its line plus one of the offsets",
     .holds = shows<line_after_operation>,
     .takes_lines = true},
    {.name = "call-frame-repeated",
     .description =
         "an operation's call site appears twice, and is on its line plus one of the offsets",
     .holds = shows<call_frame_repeated>,
     .takes_lines = true},
    {.name = "middle-frames-dropped",
     .description = "the innermost and outermost frames of a location whose call sites nest in the "
                    "callee, with others missing",
     .holds = shows<middle_frames_dropped>},
    {.name = "innermost-named-after-kernel",
     .description = "every position is right, and only the innermost inlined frame has the wrong "
                    "name, which is the kernel's",
     .holds = innermost_named_after_kernel},
    {.name = "input-has-no-locations",
     .description = "the kernel has no location in the bytecode",
     .holds = input_has_no_locations},
    {.name = "input-has-empty-file-name",
     .description =
         "each row at fault has the line of a location whose file name is empty in the bytecode",
     .holds = input_has_empty_file_name},
    {.name = "callers-dropped",
     .description = "the innermost frame of an inlined operation, with no caller at all",
     .holds = shows<callers_dropped>},
    {.name = "same-line-inherited",
     .description = "the code has no row of its own, and inherits a true row with the same line "
                    "number as its operation",
     .holds = shows<same_line_inherited>},
    {.name = "latest-caller",
     .description = "the chain is right up to a call inside a helper, and goes on as another call "
                    "of that helper",
     .holds = shows<latest_caller>},
    {.name = "several-compile-units",
     .description = "the bytecode has more than one compile unit",
     .holds_for_input = several_compile_units},
});

}  // namespace

std::span<const Predicate> all_predicates() {
  return kPredicates;
}

const Predicate* find_predicate(std::string_view name) {
  const auto* found = std::ranges::find(kPredicates, name, &Predicate::name);
  return found != kPredicates.end() ? found : nullptr;
}

}  // namespace plumbline
