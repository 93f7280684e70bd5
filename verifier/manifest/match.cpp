#include "manifest/match.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "manifest/pattern.h"
#include "model/compare.h"

namespace plumbline {
namespace {

bool selects_everything(const ManifestEntry& entry) {
  return entry.op.empty() && !entry.value;
}

/// Only bytecode has the names and values of Tile IR, so elsewhere an entry selects its kind.
bool selects_operation(const ManifestEntry& entry, const Site& site, Stage stage) {
  if (stage != Stage::kBytecode) return selects_everything(entry) || entry.kind == site.kind;
  const bool by_name = entry.op.empty() || entry.op == site.op || entry.op == to_string(site.kind);
  return by_name && (!entry.value || (site.constant != nullptr && site.constant->is(*entry.value)));
}

class FunctionMatcher {
 public:
  FunctionMatcher(const Manifest& manifest, std::vector<const ManifestEntry*> entries,
                  const Function& function, const Function* earlier, LocationPool& scratch)
      : entries_(std::move(entries)),
        function_(function),
        earlier_(earlier),
        can_(capabilities(function)),
        matcher_(manifest, function, earlier),
        scratch_(scratch) {}

  std::vector<EntryOutcome> match_all(const std::vector<const ManifestEntry*>& forbidding) {
    std::vector<EntryOutcome> outcomes;
    outcomes.reserve(entries_.size() + forbidding.size());
    for (const ManifestEntry* entry : entries_) outcomes.push_back(match(*entry));
    for (const ManifestEntry* entry : forbidding) outcomes.push_back(find_forbidden(*entry));
    return outcomes;
  }

 private:
  bool can_check(const ManifestEntry& entry) const {
    if (can_.operations || selects_everything(entry)) return true;
    if (entry.value || entry.kind == SiteKind::kOther) return false;
    // Any call may have been inlined.
    if (entry.kind == SiteKind::kCall) return !can_.optimised;
    return can_.kinds || effect_of(entry.kind) != SiteKind::kOther;
  }

  bool has_chain(const ManifestEntry& entry, const Chain& chain) const {
    return std::ranges::any_of(entry.chains, [&](const ChainPattern& pattern) {
      return matcher_.matches(pattern, &chain);
    });
  }

  EntryOutcome find_forbidden(const ManifestEntry& entry) const {
    EntryOutcome outcome{.entry = &entry, .checkable = can_check(entry), .is_forbidding = true};
    if (!outcome.checkable) return outcome;
    for (const Site* site : select(entry)) {
      const bool is_other_kind = !can_.kinds && !selects_everything(entry) &&
                                 site->ptx_kind != SiteKind::kOther && site->ptx_kind != entry.kind;
      if (is_other_kind) continue;
      std::vector<Chain> chains = likely_chains(function_, *site);
      if (chains.empty()) chains = possible_chains(function_, *site);
      if (!chains.empty() && std::ranges::all_of(chains, [&](const Chain& chain) {
            return has_chain(entry, chain);
          })) {
        outcome.forbidden.push_back({site, chains.front()});
      }
    }
    return outcome;
  }

  EntryOutcome match(const ManifestEntry& entry) {
    EntryOutcome outcome{.entry = &entry, .checkable = can_check(entry)};
    if (!outcome.checkable) return outcome;

    const std::vector<const Site*> sites = select(entry);
    outcome.selects_nothing = !can_.optimised && sites.empty();
    if (outcome.selects_nothing) return outcome;
    outcome.selected = different_chains(sites);
    for (const ChainPattern& pattern : entry.chains) {
      if (std::ranges::any_of(outcome.selected, [&](const SiteChain& candidate) {
            return matcher_.matches(pattern, &candidate.chain);
          })) {
        ++outcome.chains_found;
      } else if (!entry.may_vanish || !can_.optimised) {
        outcome.missing.push_back(
            {&pattern, nearest_chain(pattern, outcome.selected), promised_by(entry, pattern)});
      }
    }
    if (entry.exact) find_unexpected(sites, outcome);
    return outcome;
  }

  std::vector<const Site*> select(const ManifestEntry& entry) const {
    const bool is_all = selects_everything(entry);
    std::vector<const Site*> sites;
    if (!can_.kinds && !is_all) sites = effect_instructions(function_, effect_of(entry.kind));
    const auto is_selected = [&](const Site& site) {
      if (is_all) return site.chain != nullptr;
      if (can_.kinds) return selects_operation(entry, site, function_.stage);
      // Only the embedded PTX tells a store through a generic pointer, as -G has them.
      return site.is_generic && site.ptx_kind == entry.kind && site.kind == SiteKind::kOther;
    };
    for (const Site& site : function_.sites) {
      if (is_selected(site)) sites.push_back(&site);
    }
    return sites;
  }

  /// An optimiser adds stores to the stack and merges lines, and a callee answers for itself.
  bool is_held_to_exact(const ManifestEntry& entry, const Site& site) const {
    if (site.has_chain_of_call) return false;
    if (!can_.optimised) return true;
    if (site.is_in_callee && (!can_.kinds || function_.has_bare_rows)) return false;
    if (!can_.kinds) return selects_everything(entry) || site.kind != SiteKind::kOther;
    return site.has_line() && (selects_everything(entry) || !site.is_generic);
  }

  std::vector<SiteChain> different_chains(const std::vector<const Site*>& sites) const {
    std::vector<SiteChain> chains;
    std::set<std::tuple<const Chain*, const Subprogram*, const Chain*, bool>> seen;
    for (const Site* site : sites) {
      for (const Chain& chain : possible_chains(function_, *site)) {
        // A limitation may ask whether the site had a row of its own, so keep one of each sort.
        if (seen.emplace(site->chain, chain.frame.subprogram, chain.caller, site->has_own_row())
                .second) {
          chains.push_back({site, chain});
        }
      }
    }
    return chains;
  }

  std::optional<Chain> nearest_chain(const ChainPattern& pattern,
                                     const std::vector<SiteChain>& candidates) const {
    if (candidates.empty()) return std::nullopt;
    const ChainPattern innermost = {pattern.front(), {.is_gap = true}};
    return std::ranges::min(candidates, {},
                            [&](const SiteChain& candidate) {
                              return std::pair(matcher_.distance(pattern, &candidate.chain),
                                               matcher_.distance(innermost, &candidate.chain));
                            })
        .chain;
  }

  /// The entries whose chains a site of `entry` may have. A cubin does not tell a store's write
  /// from an atomic's or a print's, and outside bytecode an assert may print its message.
  std::vector<const ManifestEntry*> sharing_sites(const ManifestEntry& entry) const {
    if (can_.operations || selects_everything(entry)) return {&entry};
    std::vector<const ManifestEntry*> sharing;
    for (const ManifestEntry* other : entries_) {
      const bool is_alike = can_.optimised && effect_of(entry.kind) != SiteKind::kOther &&
                            effect_of(other->kind) == effect_of(entry.kind);
      const bool prints_too =
          can_.kinds && entry.kind == SiteKind::kPrint && other->kind == SiteKind::kAssert;
      if (is_alike || prints_too || other->kind == entry.kind) sharing.push_back(other);
    }
    return sharing;
  }

  /// An optimiser may leave just the callers of a chain, and adds the prologue.
  bool is_left_by_optimiser(const ManifestEntry& entry, const Chain& chain) const {
    if (!can_.optimised || !selects_everything(entry)) return false;
    if (same_positions(&chain, function_.sites.front().chain)) return true;
    // Code after an inlined call's range inherits its last row, so only the row can be judged.
    const auto has_row = [&](const ChainPattern& pattern) {
      return std::ranges::any_of(pattern, [&](const FramePattern& frame) {
        return !frame.is_gap &&
               matcher_.matches({{.file = frame.file, .line = frame.line}}, &chain);
      });
    };
    if (function_.has_bare_rows) return std::ranges::any_of(entry.chains, has_row);
    return std::ranges::any_of(entry.chains, [&](ChainPattern callers) {
      while (!callers.empty() && !callers.front().is_gap) {
        callers.erase(callers.begin());
        if (matcher_.matches(callers, &chain)) return true;
      }
      return false;
    });
  }

  /// The earlier stage knows the writes of operations that the manifest does not mention.
  bool is_write_of_another_operation(const ManifestEntry& entry, const Chain& chain) const {
    if (earlier_ == nullptr || effect_of(entry.kind) != SiteKind::kWrite) return false;
    return std::ranges::any_of(earlier_->sites, [&](const Site& operation) {
      return operation.effect() == SiteKind::kWrite &&
             !selects_operation(entry, operation, earlier_->stage) &&
             same_positions(&chain, operation.chain);
    });
  }

  void find_unexpected(const std::vector<const Site*>& sites, EntryOutcome& outcome) {
    const ManifestEntry& entry = *outcome.entry;
    const std::vector<const ManifestEntry*> sharing = sharing_sites(entry);
    const auto is_allowed = [&](const Chain& chain) {
      const auto has_it = [&](const ManifestEntry* other) { return has_chain(*other, chain); };
      return std::ranges::any_of(sharing, has_it) || is_left_by_optimiser(entry, chain) ||
             is_write_of_another_operation(entry, chain);
    };
    for (const Site* site : sites) {
      if (!is_held_to_exact(entry, *site)) continue;
      const std::vector<Chain> chains = possible_chains(function_, *site);
      if (std::ranges::none_of(chains, is_allowed)) {
        outcome.unexpected.push_back(nearest_pattern(entry, *site, chains));
      }
    }
    if (!outcome.unexpected.empty()) outcome.allowed = allowed_operations(entry, sharing);
  }

  EntryOutcome::Unexpected nearest_pattern(const ManifestEntry& entry, const Site& site,
                                           const std::vector<Chain>& chains) const {
    EntryOutcome::Unexpected nearest{.site = &site, .nearest = &entry.chains.front()};
    double least = std::numeric_limits<double>::infinity();
    for (const Chain& chain : chains) {
      for (const ChainPattern& pattern : entry.chains) {
        if (const double distance = matcher_.distance(pattern, &chain); distance < least) {
          least = distance;
          nearest = {&site, chain, &pattern};
        }
      }
    }
    return nearest;
  }

  std::vector<Site> allowed_operations(const ManifestEntry& entry,
                                       const std::vector<const ManifestEntry*>& sharing) {
    std::vector<Site> allowed;
    for (const ManifestEntry* other : sharing) {
      for (const ChainPattern& pattern : other->chains) {
        std::ranges::copy(promised_by(*other, pattern), std::back_inserter(allowed));
      }
    }
    if (earlier_ != nullptr && effect_of(entry.kind) == SiteKind::kWrite) {
      std::ranges::copy_if(earlier_->sites, std::back_inserter(allowed),
                           [&](const Site& operation) {
                             return operation.effect() == SiteKind::kWrite &&
                                    !selects_operation(entry, operation, earlier_->stage);
                           });
    }
    return allowed;
  }

  std::vector<Site> promised_by(const ManifestEntry& entry, const ChainPattern& pattern) {
    std::vector<Site> promised;
    if (earlier_ != nullptr) {
      std::ranges::copy_if(earlier_->sites, std::back_inserter(promised),
                           [&](const Site& operation) {
                             return selects_operation(entry, operation, earlier_->stage) &&
                                    matcher_.matches(pattern, operation.chain);
                           });
    } else if (const Chain* chain = can_.optimised ? chain_from(pattern) : nullptr) {
      promised.push_back({.chain = chain, .kind = entry.kind, .op = entry.op});
    }
    return promised;
  }

  /// Null unless every frame has a line, and a file that the function names.
  const Chain* chain_from(const ChainPattern& pattern) {
    const Chain* chain = nullptr;
    for (size_t left = pattern.size(); left > 0; --left) {
      const FramePattern& frame = pattern[left - 1];
      const SourcePath* file = frame.file ? file_ending_in(*frame.file) : nullptr;
      if (file == nullptr || !frame.line) return nullptr;
      const Subprogram* named = scratch_.subprogram({frame.subprogram.value_or("")});
      chain = scratch_.chain({named, file, *frame.line}, chain);
    }
    return chain;
  }

  const SourcePath* file_ending_in(const std::string& path) const {
    for (const Chain* chain : distinct_chains(function_)) {
      for (const Frame* frame : frames_of(chain)) {
        if (share_trailing_components(path, frame->file->normal)) return frame->file;
      }
    }
    return nullptr;
  }

  std::vector<const ManifestEntry*> entries_;
  const Function& function_;
  const Function* earlier_;
  Capabilities can_;
  PatternMatcher matcher_;
  LocationPool& scratch_;
};

}  // namespace

bool names_function(std::string_view name, const Function& function, const Function* earlier) {
  return function.is_named(name) || (earlier != nullptr && earlier->is_named(name));
}

std::vector<EntryOutcome> match_manifest(const Manifest& manifest, const Function& function,
                                         const Function* earlier, LocationPool& scratch) {
  std::vector<const ManifestEntry*> entries;
  std::vector<const ManifestEntry*> forbidding;
  for (const ManifestKernel& kernel : manifest.kernels) {
    if (!names_function(kernel.name, function, earlier)) continue;
    for (const ManifestEntry& entry : kernel.expect) entries.push_back(&entry);
    for (const ManifestEntry& entry : kernel.forbid) forbidding.push_back(&entry);
  }
  if (entries.empty() && forbidding.empty()) return {};
  return FunctionMatcher(manifest, std::move(entries), function, earlier, scratch)
      .match_all(forbidding);
}

}  // namespace plumbline
