#include "model/site_index.h"

#include <algorithm>

#include "model/compare.h"

namespace plumbline {

SiteIndex::SiteIndex(std::span<const Site> sites, bool ignores_callers)
    : ignores_callers_(ignores_callers) {
  for (const Site& site : sites) {
    if (site.chain == nullptr) continue;
    const Chain chain = compared(*site.chain);
    by_lines_[hash_of_lines(&chain)].push_back(&site);
  }
}

bool SiteIndex::has(Chain positions, const Test& test) const {
  positions = compared(positions);
  const auto found = by_lines_.find(hash_of_lines(&positions));
  return found != by_lines_.end() && std::ranges::any_of(found->second, [&](const Site* site) {
           const Chain chain = compared(*site->chain);
           return same_positions(&chain, &positions) && (!test || test(*site));
         });
}

}  // namespace plumbline
