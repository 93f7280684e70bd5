#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "manifest/manifest.h"

/// A manifest's `code`, which pins each location of a function for as long as its code is the same.
namespace plumbline {

/// The stage, the architecture and the mode: "ptx sm_90 full".
std::string build_of(const Artifact& artifact, const Function& function);

/// A digest of the function's outline, so that locations do not change it.
std::string digest_of_code(const Function& function);

/// With no location yet.
PinnedCode blank_pin(const Artifact& artifact, const Function& function);

/// As a pin has them.
std::vector<std::optional<int64_t>> pinned_columns(const Chain& chain, const ChainPattern& pattern);
Chain pinned_chain(const Scope& call);
Range pinned_range(const Function& function, const Scope& call);

/// Finds the pins of a function. It points into the manifest.
class PinIndex {
 public:
  struct Found {
    std::vector<const PinnedCode*> binding;
    /// If none binds: one of this name and build, for other code.
    const PinnedCode* lapsed = nullptr;
  };

  /// `manifest` may be null.
  explicit PinIndex(const Manifest* manifest);

  Found find(const Artifact& artifact, const Function& function) const;

 private:
  /// By function and build, and then by digest.
  std::map<std::pair<std::string_view, std::string_view>,
           std::map<std::string_view, std::vector<const PinnedCode*>>>
      pins_;
};

/// A part of an instruction's run, or an inlined call, that is not as it was.
struct Deviation {
  std::string complaint;
  std::optional<Chain> actual;
  const ChainPattern* promised = nullptr;
  const Instruction* instruction = nullptr;
  Range range;
  const Scope* scope = nullptr;
};

std::vector<Deviation> deviations_from(const Manifest& manifest, const PinnedCode& pin,
                                       const Function& function);

}  // namespace plumbline
