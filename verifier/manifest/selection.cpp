#include "manifest/selection.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace plumbline {

bool Selection::has(const ChainPattern& pattern, const PatternMatcher& matcher) const {
  const auto found = by_key.find(PatternMatcher::key_of(pattern));
  return found != by_key.end() && std::ranges::any_of(found->second, [&](size_t place) {
           return matcher.matches(pattern, &chains[place].chain);
         });
}

bool selects_everything(const ManifestEntry& entry) {
  return entry.op.empty() && !entry.value;
}

bool selects_operation(const ManifestEntry& entry, const Site& site, Stage stage) {
  if (stage != Stage::kBytecode) return selects_everything(entry) || entry.kind == site.kind;
  const bool by_name = entry.op.empty() || entry.op == site.op || entry.op == to_string(site.kind);
  return by_name && (!entry.value || (site.constant != nullptr && site.constant->is(*entry.value)));
}

std::vector<const Site*> Selector::sites_of(const ManifestEntry& entry) {
  const bool has_kinds = capabilities(function_).kinds;
  const bool is_all = selects_everything(entry);
  const auto is_selected = [&](const Site* site) {
    if (is_all) return site->chain != nullptr;
    if (has_kinds) return selects_operation(entry, *site, function_.stage);
    // Only the embedded PTX tells a store through a generic pointer, as -G has them.
    return site->is_generic && site->ptx_kind == entry.kind && site->kind == SiteKind::kOther;
  };
  std::vector<const Site*> sites;
  if (entry.value) {
    if (!constants_) constants_.emplace(function_.sites);
    std::ranges::copy_if(constants_->sites_of(*entry.value), std::back_inserter(sites),
                         is_selected);
    return sites;
  }
  if (!has_kinds && !is_all) sites = effect_instructions(function_, effect_of(entry.kind));
  for (const Site& site : function_.sites) {
    if (is_selected(&site)) sites.push_back(&site);
  }
  return sites;
}

std::shared_ptr<const Selection> Selector::select(const ManifestEntry& entry) {
  std::shared_ptr<const Selection>& known =
      selections_[{entry.op, entry.value ? to_string(*entry.value) : ""}];
  if (known != nullptr) return known;
  Selection selection{sites_of(entry)};
  std::set<std::tuple<const Chain*, const Subprogram*, const Chain*, bool>> seen;
  for (const Site* site : selection.sites) {
    for (const Chain& chain : possible_chains(function_, *site)) {
      // A limitation may ask whether the site had a row of its own, so keep one of each sort.
      if (!seen.emplace(site->chain, chain.frame.subprogram, chain.caller, site->has_own_row())
               .second)
        continue;
      for (const size_t key : matcher_.keys_of(&chain))
        selection.by_key[key].push_back(selection.chains.size());
      selection.chains.push_back({site, chain});
    }
  }
  known = std::make_shared<const Selection>(std::move(selection));
  return known;
}

}  // namespace plumbline
