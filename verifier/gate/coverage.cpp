#include "gate/coverage.h"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

namespace plumbline {
namespace {

/// Chains that differ only in columns or names count as one, since a cubin's rows have neither.
/// The first legal chain with their lines stands for them.
class LegalSet {
 public:
  explicit LegalSet(const Baseline& baseline) : baseline_(baseline) {}

  void add(const Chain* chain) {
    if (chain == nullptr) return;
    const Baseline::Chains legal = baseline_.chains_at(*without_columns(chain), 1);
    if (!legal.empty()) members_.insert(legal.front());
  }

  Share share_in(const LegalSet& later) const {
    const auto is_kept = [&](const Chain* chain) { return later.members_.contains(chain); };
    return {static_cast<size_t>(std::ranges::count_if(members_, is_kept)), members_.size()};
  }

 private:
  const Chain* without_columns(const Chain* chain) {
    if (chain == nullptr) return nullptr;
    return pool_.chain({.file = chain->frame.file, .line = chain->frame.line},
                       without_columns(chain->caller));
  }

  const Baseline& baseline_;
  LocationPool pool_;
  std::unordered_set<const Chain*> members_;
};

struct Presence {
  LegalSet chains;
  LegalSet calls;
};

Presence presence_in(const Function& function, const Baseline& baseline) {
  Presence presence{LegalSet(baseline), LegalSet(baseline)};
  std::set<std::pair<const Chain*, const Chain*>> seen;
  for (const Site& site : function.sites) {
    if (function.stage != Stage::kBytecode && !site.has_line()) continue;
    for (const Chain& chain : possible_chains(function, site)) {
      if (!seen.emplace(site.chain, chain.caller).second) continue;
      presence.chains.add(&chain);
      for (const Chain* call = chain.caller; call != nullptr; call = call->caller)
        presence.calls.add(call);
    }
  }
  return presence;
}

}  // namespace

Coverage measure_coverage(const FunctionSubject& subject) {
  Coverage coverage;
  if (subject.baseline != nullptr) {
    const Presence earlier = presence_in(subject.baseline->earlier(), *subject.baseline);
    const Presence later = presence_in(subject.function, *subject.baseline);
    coverage.chains = earlier.chains.share_in(later.chains);
    coverage.calls = earlier.calls.share_in(later.calls);
  }
  Share promised;
  for (const EntryOutcome& outcome : subject.outcomes) {
    if (!outcome.checkable || outcome.is_forbidding) continue;
    promised.kept += outcome.chains_found;
    promised.total += outcome.entry->chains.size();
  }
  if (promised.total > 0) coverage.manifest_chains = promised;
  return coverage;
}

}  // namespace plumbline
