#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "manifest/manifest.h"

namespace plumbline {

/// A chain that a site has or, in full mode, may have.
struct SiteChain {
  const Site* site = nullptr;
  Chain chain;
};

/// How one manifest entry fares in one function.
struct EntryOutcome {
  struct Missing {
    const ChainPattern* pattern = nullptr;
    std::optional<Chain> nearest;
    /// Operations that stand for the pattern: the earlier stage's that match it, or else one made
    /// from its own fields. A limitation compares them with what the function has instead.
    std::vector<Site> promised;
  };
  struct Unexpected {
    const Site* site = nullptr;
    /// The site's chain; in full mode, the possible chain nearest to a pattern.
    std::optional<Chain> chain;
    const ChainPattern* nearest = nullptr;
  };

  const ManifestEntry* entry = nullptr;
  /// False if the function cannot tell the entry's sites from others.
  bool checkable = true;
  /// No operation fits the entry, so its chains are not listed as missing.
  bool selects_nothing = false;
  /// The different chains of the selected sites.
  std::vector<SiteChain> selected;
  size_t chains_found = 0;
  /// Not those that may vanish, where an optimiser has run.
  std::vector<Missing> missing;
  std::vector<Unexpected> unexpected;
  /// Like Missing::promised, for all that an unexpected site could rightly have.
  std::vector<Site> allowed;
  /// For an entry of `forbid`, the sites that have one of its chains. Such an entry finds none.
  std::vector<SiteChain> forbidden;
  bool is_forbidding = false;
};

/// Holds `function` to each entry of the manifest's kernels that name it. `earlier` is the same
/// kernel at the stage before, or null. `scratch` keeps the chains made from patterns.
std::vector<EntryOutcome> match_manifest(const Manifest& manifest, const Function& function,
                                         const Function* earlier, LocationPool& scratch);

/// Whether `name` means `function`, by its own names or those it had earlier.
bool names_function(std::string_view name, const Function& function, const Function* earlier);

}  // namespace plumbline
