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
  explicit LegalSet(const LegalChains& legal_chains) : legal_chains_(legal_chains) {}

  void add(const Chain* chain) {
    if (chain == nullptr) return;
    const LegalChains::Chains legal = legal_chains_.chains_at(*without_columns(chain), 1);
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

  const LegalChains& legal_chains_;
  LocationPool pool_;
  std::unordered_set<const Chain*> members_;
};

struct Presence {
  LegalSet chains;
  LegalSet calls;
};

Presence presence_in(const Function& function, const LegalChains& legal_chains) {
  Presence presence{LegalSet(legal_chains), LegalSet(legal_chains)};
  std::set<std::pair<const Chain*, const Chain*>> seen;
  for (const Instruction& instruction : function.instructions) {
    if (!is_located(function, instruction)) continue;
    for (const Chain& chain : possible_chains(function, instruction)) {
      if (!seen.emplace(instruction.chain, chain.caller).second) continue;
      presence.chains.add(&chain);
      for (const Chain* call = chain.caller; call != nullptr; call = call->caller)
        presence.calls.add(call);
    }
  }
  return presence;
}

LinkCounts counts_of(const Function& from, Stage to, const Links& links) {
  LinkCounts counts{from.stage, to};
  const uint64_t step = capabilities(from).addresses ? kInstructionSize : 1;
  for (const Link& link : links.all)
    (link.is_exact ? counts.exact : counts.one_of) += (link.range.end - link.range.begin) / step;
  for (const Instruction& instruction : from.instructions)
    counts.unknown += count_of(from, instruction);
  counts.unknown -= counts.exact + counts.one_of;
  return counts;
}

}  // namespace

std::vector<LinkCounts> count_links(const FunctionSubject& subject) {
  std::vector<LinkCounts> steps;
  if (subject.lineage == nullptr) return steps;
  if (const Links* links = subject.lineage->to_ptx())
    steps.push_back(counts_of(subject.function, Stage::kPtx, *links));
  if (const Links* links = subject.lineage->to_ir())
    steps.push_back(counts_of(*subject.lineage->ptx(), subject.earlier->stage, *links));
  return steps;
}

Coverage measure_coverage(const FunctionSubject& subject) {
  Coverage coverage;
  if (subject.legal_chains != nullptr) {
    const Presence earlier = presence_in(subject.legal_chains->earlier(), *subject.legal_chains);
    const Presence later = presence_in(subject.function, *subject.legal_chains);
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
