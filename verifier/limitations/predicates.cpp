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
  const bool is_row = evidence.subject.function.has_bare_rows;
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

/// Whether `seen` is `whole` less only frames that have their caller's line number.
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

bool is_line_of_assembly(const Evidence& evidence, const Frame& seen, const Site& origin) {
  const PredicateArguments& arguments = evidence.arguments;
  return contains(arguments.offsets, seen.line - origin.chain->frame.line) &&
         contains(arguments.operations, origin.op) && same_file(seen, origin.chain->frame);
}

/// Every ptxas drops a caller on its own caller's line, so that must not hide this fault.
bool line_after_operation(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  return is_line_of_assembly(evidence, seen.chain.frame, origin) &&
         (seen.is_row || omits_only_same_line_frames(seen.chain.caller, origin.chain->caller));
}

/// Whether the call at the head of `call_path` stands where a line of assembly in its callee lands.
bool is_shadowed_call(const Evidence& evidence, const Chain& call_path) {
  const Function* earlier = evidence.subject.earlier;
  return earlier != nullptr && std::ranges::any_of(earlier->sites, [&](const Site& operation) {
           return operation.chain != nullptr &&
                  same_positions(operation.chain->caller, &call_path) &&
                  is_line_of_assembly(evidence, call_path.frame, operation);
         });
}

bool call_frame_repeated(const Evidence& evidence, const Sighting& seen, const Site& origin) {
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

bool has_name_of(const Evidence& evidence, const Frame& seen, const Frame& truth) {
  if (const Baseline* baseline = evidence.subject.baseline)
    return is_same_function(*baseline, seen.subprogram, *truth.subprogram);
  // A manifest's frame may leave the name open.
  return truth.subprogram->name.empty() ||
         (seen.subprogram != nullptr && seen.subprogram->name == truth.subprogram->name);
}

bool has_kernels_name(const Evidence& evidence, const Chain& seen, bool is_innermost) {
  if (seen.frame.subprogram->linkage_name != evidence.subject.function.symbol) return false;
  // In line mode ptxas keeps the name from the helper's own code, where it is the innermost.
  const Function* earlier = evidence.subject.earlier;
  return is_innermost || (earlier != nullptr && evidence.subject.function.mode == Mode::kLine &&
                          std::ranges::any_of(earlier->sites, [&](const Site& operation) {
                            return operation.chain != nullptr &&
                                   same_positions(operation.chain->caller, seen.caller);
                          }));
}

bool site_named_after_kernel(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  if (!same_positions(&seen.chain, origin.chain)) return false;
  bool has_wrong_name = false;
  const Chain* truth = origin.chain;
  for (const Chain* rest = &seen.chain; rest != nullptr;
       rest = rest->caller, truth = truth->caller) {
    if (has_name_of(evidence, rest->frame, truth->frame)) continue;
    if (rest->caller == nullptr || rest->frame.subprogram == nullptr ||
        !has_kernels_name(evidence, *rest, rest == &seen.chain))
      return false;
    has_wrong_name = true;
  }
  return has_wrong_name;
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

bool helpers_only_scale(const Evidence& evidence) {
  constexpr auto kScaling =
      std::to_array<std::string_view>({"broadcast", "mulf", "reshape", "constant", "addf", "subf"});
  const Function* earlier = evidence.subject.earlier;
  if (earlier == nullptr) return false;
  std::vector<std::string_view> inlined;
  for (const Site& site : earlier->sites) {
    if (site.is_inlined()) add_once(inlined, site.op);
  }
  return contains(inlined, "broadcast") && contains(inlined, "mulf") &&
         std::ranges::all_of(inlined, [&](std::string_view op) { return contains(kScaling, op); });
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

bool callers_dropped(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  // The line is repeated without its callers, so it must also be there with them.
  const auto has_whole_chain = [&](const Site& site) {
    return same_positions(site.chain, origin.chain);
  };
  return seen.chain.caller == nullptr && origin.is_inlined() &&
         same_position(seen.chain.frame, origin.chain->frame) &&
         std::ranges::any_of(evidence.subject.function.sites, has_whole_chain);
}

bool same_line_inherited(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  const Baseline* baseline = evidence.subject.baseline;
  const bool is_legal =
      baseline == nullptr ||
      (seen.is_row ? baseline->allows(seen.chain) : !baseline->chains_at(seen.chain).empty());
  const bool differs = evidence.subject.function.has_bare_rows
                           ? !same_file(seen.chain.frame, origin.chain->frame)
                           : !same_positions(&seen.chain, origin.chain);
  return seen.chain.frame.line == origin.chain->frame.line && !seen.site->has_own_row() &&
         differs && is_legal;
}

bool site_without_same_line_frame(const Evidence& /*evidence*/, const Sighting& seen,
                                  const Site& origin) {
  return depth(&seen.chain) < depth(origin.chain) &&
         omits_only_same_line_frames(&seen.chain, origin.chain);
}

bool same_line_frame_dropped(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_absence() || !finding.promise.empty())
    return shows<site_without_same_line_frame>(evidence);
  // No inlined frame is left, so each must have been on its caller's line.
  return !finding.origins.empty() && std::ranges::all_of(finding.origins, [](const Site& origin) {
    const Chain kernel_frame{outermost(*origin.chain)};
    return omits_only_same_line_frames(&kernel_frame, origin.chain);
  });
}

bool latest_caller(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  const Baseline* baseline = evidence.subject.baseline;
  const Chain* call = seen.chain.caller;
  const Chain* true_call = origin.chain->caller;
  if (baseline == nullptr || depth(call) < 2 || depth(true_call) < 2 ||
      !same_position(seen.chain.frame, origin.chain->frame) || same_chain(call, true_call)) {
    return false;
  }
  // The chain is right up to a call inside a helper, and goes on as another use of that position.
  for (; call->caller != nullptr && true_call->caller != nullptr &&
         same_position(call->frame, true_call->frame);
       call = call->caller, true_call = true_call->caller) {
    if (judge_names(*baseline, *call, baseline->chains_at(*call)).is_one_call) return true;
  }
  return false;
}

/// Whether every position is right, and each wrong name is one that `may_be_wrong` accepts.
template <bool (*MayBeWrong)(const Evidence&, const Chain&)>
bool only_names_differ(const Evidence& evidence, const Sighting& seen, const Site& origin) {
  if (!same_positions(&seen.chain, origin.chain)) return false;
  bool has_wrong_name = false;
  const Chain* truth = origin.chain;
  for (const Chain* rest = &seen.chain; rest != nullptr;
       rest = rest->caller, truth = truth->caller) {
    if (has_name_of(evidence, rest->frame, truth->frame)) continue;
    if (!MayBeWrong(evidence, *rest)) return false;
    has_wrong_name = true;
  }
  return has_wrong_name;
}

/// A finding against the source has no origins, and starts at the frame that is at fault.
template <bool (*MayBeWrong)(const Evidence&, const Chain&)>
bool misnames(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows<only_names_differ<MayBeWrong>>(evidence);
  return finding.actual && MayBeWrong(evidence, *finding.actual);
}

bool is_inlined(const Evidence& /*evidence*/, const Chain& link) {
  return link.caller != nullptr;
}

bool has_name_of_sibling(const Evidence& evidence, const Chain& link) {
  const auto has_sibling = [&](const Site& site) {
    for (const Chain* other = site.chain; other != nullptr && other->caller != nullptr;
         other = other->caller) {
      if (!same_position(other->frame, link.frame) &&
          same_position(other->caller->frame, link.caller->frame) &&
          same_linkage_name(other->frame, link.frame))
        return true;
    }
    return false;
  };
  const Function* earlier = evidence.subject.earlier;
  return link.caller != nullptr &&
         std::ranges::any_of((earlier != nullptr ? *earlier : evidence.subject.function).sites,
                             has_sibling);
}

/// The repeated row shifts every later one of its section.
bool follows_inlined_entry(const FunctionSubject& subject) {
  const Function& function = subject.function;
  const Chain* entry = function.sites.front().chain;
  if (subject.baseline != nullptr && entry != nullptr &&
      std::ranges::any_of(subject.baseline->chains_from(entry->frame), &Chain::caller)) {
    return true;
  }
  return std::ranges::any_of(subject.artifact.functions, [&](const Function& other) {
    return !other.is_kernel && other.section == function.section && other.begin <= function.begin &&
           !other.sites.empty() && other.sites.front().is_inlined();
  });
}

bool keeps_innermost_frame(const Evidence& /*evidence*/, const Sighting& seen, const Site& origin) {
  return origin.is_inlined() && same_position(seen.chain.frame, origin.chain->frame);
}

bool entry_row_repeated(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Finding& finding = evidence.finding;
  if (function.is_kernel || function.sites.empty()) return false;
  if (!finding.is_against_source)
    return follows_inlined_entry(evidence.subject) && shows<keeps_innermost_frame>(evidence);
  const Chain* entry = function.sites.front().chain;
  return entry != nullptr && entry->caller == nullptr && finding.actual == *entry;
}

bool line_in_assembly(const Evidence& /*evidence*/, const Sighting& seen, const Site& origin) {
  const Frame& start = origin.chain->frame;
  const Frame& frame = seen.chain.frame;
  return origin.is_inline_assembly && same_file(frame, start) && start.line < frame.line &&
         frame.line - start.line < origin.assembly_lines &&
         (!frame.column || frame.column == start.column) &&
         (seen.is_row || omits_only_same_line_frames(seen.chain.caller, origin.chain->caller));
}

/// Alone, a cubin's operation map still shows which rows are those of the operations.
bool spreads_operation(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows<line_after_operation>(evidence);
  const Function& function = evidence.subject.function;
  return !finding.sites.empty() && std::ranges::all_of(finding.sites, [&](const Site* site) {
    return finding.actual == *site->chain && site->mapped_operation &&
           contains(evidence.arguments.operations,
                    function.mapped_operations[*site->mapped_operation]);
  });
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
     .holds = spreads_operation,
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
     .description = "every position is right, and an inlined frame has the kernel's name where it "
                    "is the innermost, or in line mode where its helper has code of its own",
     .holds = innermost_named_after_kernel},
    {.name = "helpers-only-scale",
     .description = "the helpers multiply by a value that they broadcast, and otherwise at most "
                    "add and subtract",
     .holds = helpers_only_scale},
    {.name = "input-has-no-locations",
     .description = "the kernel has no location in the bytecode",
     .holds = input_has_no_locations},
    {.name = "input-has-empty-file-name",
     .description =
         "each row at fault has the line of a location whose file name is empty in the bytecode",
     .holds = input_has_empty_file_name},
    {.name = "callers-dropped",
     .description = "the innermost frame of an inlined operation, with no caller, while other code "
                    "keeps the whole chain",
     .holds = shows<callers_dropped>},
    {.name = "same-line-inherited",
     .description = "the code has no row of its own, and inherits a true row with the same line "
                    "number as its operation",
     .holds = shows<same_line_inherited>},
    {.name = "same-line-frame-dropped",
     .description = "the only frames missing are those that have their caller's line number",
     .holds = same_line_frame_dropped},
    {.name = "latest-caller",
     .description = "the chain is right up to a call inside a helper, and goes on as another call "
                    "of that helper",
     .holds = shows<latest_caller>},
    {.name = "name-of-sibling",
     .description = "every position is right, and an inlined frame has the name of other code that "
                    "is inlined at the same call",
     .holds = misnames<has_name_of_sibling>},
    {.name = "inlined-names-differ",
     .description = "every position is right, and only inlined frames have wrong names",
     .holds = misnames<is_inlined>},
    {.name = "entry-row-repeated",
     .description = "a device function begins with inlined code, or follows one that does, and "
                    "only the callers of an inlined line are wrong",
     .holds = entry_row_repeated},
    {.name = "line-in-assembly",
     .description = "the column and callers of inline assembly in the LLVM IR, and a later line, "
                    "by less than the assembly has lines",
     .holds = shows<line_in_assembly>},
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
