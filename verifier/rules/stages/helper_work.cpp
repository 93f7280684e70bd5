#include "rules/stages/helper_work.h"

#include <algorithm>

#include "model/callees.h"

namespace plumbline {
namespace {

/// In LLVM IR or PTX. A product and a sum may each fuse into their caller's; a third cannot.
std::vector<Site> lasting_work(const Function& earlier, const Function& later) {
  const bool may_still_call = later.stage == Stage::kCubin || has_calls(later);
  std::map<const Chain*, int> arithmetic_by_call;
  std::set<std::pair<std::string_view, uint32_t>> lines_left;
  for (const Chain* chain : distinct_chains(later))
    lines_left.emplace(chain->frame.file->normal, chain->frame.line);
  // Behind a branch it may be dead. Had it been charged to its call, that line would have code.
  bool may_be_skipped = false;
  const auto is_dead = [&](const Site& site) {
    const Frame& call = outermost(*site.chain);
    return may_be_skipped && !lines_left.contains({call.file->normal, call.line});
  };
  std::vector<Site> work;
  for (const Site& site : earlier.sites) {
    may_be_skipped =
        may_be_skipped || site.op == "br" || site.op == "switch" || site.op.starts_with("bra");
    if (!site.is_inlined() || !site.has_line() || (site.is_in_callee && may_still_call)) continue;
    if (is_dead(site)) continue;
    const bool is_access =
        site.kind == SiteKind::kAtomic ||
        (!site.is_generic && (site.kind == SiteKind::kLoad || site.kind == SiteKind::kStore));
    if (is_access || (site.is_arithmetic && ++arithmetic_by_call[site.chain->caller] > 2)) {
      work.push_back(site);
    }
  }
  return work;
}

}  // namespace

std::vector<Site> work_of_helpers(const Baseline& baseline, const Function& later) {
  const Function& earlier = baseline.earlier();
  const bool writes = !effect_instructions(later, SiteKind::kWrite).empty();
  std::vector<Site> work;
  if (earlier.stage != Stage::kBytecode) {
    if (writes) work = lasting_work(earlier, later);
    // Code that is still on a helper's line has lost that frame's callers.
    for (const Chain* row : distinct_chains(later)) {
      if (later.has_bare_rows || row->frame.line == 0) continue;
      const Baseline::Chains origins = baseline.chains_from(row->frame);
      if (!origins.empty() && std::ranges::all_of(origins, &Chain::caller))
        work.push_back({.chain = origins.front()});
    }
    return work;
  }
  std::unordered_set<const Site*> with_code;
  for (const Site& site : later.sites) with_code.insert(baseline.mapped_operation(site));
  for (const Site& operation : earlier.sites) {
    const bool left_code = baseline.has_operation_map() ? with_code.contains(&operation)
                                                        : writes && operation.does_lasting_work;
    if (left_code && operation.is_inlined()) work.push_back(operation);
  }
  return work;
}

}  // namespace plumbline
