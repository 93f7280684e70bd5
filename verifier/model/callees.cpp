#include "model/callees.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace plumbline {
namespace {

/// What tells a callee's sites apart.
auto identity_of(const Site& site) {
  return std::tuple(site.chain, site.kind, site.ptx_kind, site.callee, site.is_generic,
                    site.is_inline_assembly, site.is_arithmetic ? site.op : "");
}

class Joiner {
 public:
  Joiner(const Function& function, LocationPool& pool)
      : joined_(function), owners_(function.sites.size(), &function), pool_(pool) {}

  /// Breadth first, so that the limit cuts off only the deepest calls.
  Function join(const CalleeFinder& find,
                const std::function<bool(const Function&)>& is_wanted) && {
    const size_t limit = joined_.sites.size() + kCalleeSiteLimit;
    for (size_t index = 0; index < joined_.sites.size() && joined_.sites.size() < limit; ++index) {
      const Site call = joined_.sites[index];
      const Function* callee =
          call.callee != nullptr ? find(*owners_[index], *call.callee) : nullptr;
      if (callee == nullptr) continue;
      joined_.sites[index].has_known_callee = true;
      if (!is_wanted(*callee)) continue;
      for (const Chain* path : whole_chains(joined_, call)) {
        if (!is_recursive(*callee, path) && joined_calls_.emplace(callee, path).second) {
          add_sites(*callee, path);
        }
      }
    }
    return std::move(joined_);
  }

 private:
  /// An inliner may unroll a recursion once.
  static bool is_recursive(const Function& callee, const Chain* path) {
    return std::ranges::count(frames_of(path), callee.subprogram, &Frame::subprogram) > 1;
  }

  std::vector<const Chain*> whole_chains(const Function& function, const Site& site) {
    std::vector<Chain> chains = fitting_chains(function, site);
    if (chains.empty()) chains = possible_chains(function, site);
    std::vector<const Chain*> whole;
    whole.reserve(chains.size());
    for (const Chain& chain : chains) whole.push_back(pool_.chain(chain.frame, chain.caller));
    return whole;
  }

  const std::vector<Site>& distinct_sites(const Function& callee) {
    const auto [known, is_new] = distinct_.try_emplace(&callee);
    if (!is_new) return known->second;
    std::set<decltype(identity_of(Site()))> seen;
    const auto add = [&](Site site, const Chain* chain) {
      site.chain = chain;
      site.is_in_callee = true;
      site.mapped_operation.reset();
      if (seen.insert(identity_of(site)).second) known->second.push_back(site);
    };
    for (const Site& site : callee.sites) {
      if (site.chain == nullptr || callee.mode == Mode::kNone) {
        add(site, nullptr);
      } else {
        for (const Chain* chain : whole_chains(callee, site)) add(site, chain);
      }
    }
    if (const Subprogram* own = callee.subprogram; own != nullptr && own->file != nullptr) {
      add({}, pool_.chain({own, own->file, own->line}, nullptr));
    }
    if (callee.location != nullptr) add({}, callee.location);
    return known->second;
  }

  /// Code without a location takes its call's.
  const Chain* under(const Chain* chain, const Chain* path) {
    return chain == nullptr ? path : pool_.chain(chain->frame, under(chain->caller, path));
  }

  void add_sites(const Function& callee, const Chain* path) {
    for (Site site : distinct_sites(callee)) {
      site.has_chain_of_call = site.chain == nullptr;
      site.chain = under(site.chain, path);
      joined_.sites.push_back(site);
      owners_.push_back(&callee);
    }
  }

  Function joined_;
  /// The function that each site came from.
  std::vector<const Function*> owners_;
  LocationPool& pool_;
  std::map<const Function*, std::vector<Site>> distinct_;
  std::set<std::pair<const Function*, const Chain*>> joined_calls_;
};

}  // namespace

bool has_calls(const Function& function) {
  return std::ranges::any_of(function.sites, &Site::callee);
}

Function with_callees(const Function& function, const CalleeFinder& find,
                      const std::function<bool(const Function&)>& is_wanted, LocationPool& pool) {
  return Joiner(function, pool).join(find, is_wanted);
}

}  // namespace plumbline
