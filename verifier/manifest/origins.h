#pragma once

#include <unordered_map>
#include <vector>

#include "manifest/pattern.h"

namespace plumbline {

/// The operations that stand for a pattern, for a limitation to compare with what a function has
/// instead: the earlier stage's that match it, or else one made from its own fields.
class PromisedOrigins {
 public:
  /// `earlier` may be null. `scratch` keeps the chains that are made.
  PromisedOrigins(const Function& function, const Function* earlier, const PatternMatcher& matcher,
                  LocationPool& scratch);

  std::vector<Instruction> of(const ManifestEntry& entry, const ChainPattern& pattern);

 private:
  std::vector<Chain> chains_of(const Instruction& operation) const;
  const Chain* chain_from(const ChainPattern& pattern);

  const Function& function_;
  const Function* earlier_;
  const PatternMatcher& matcher_;
  LocationPool& scratch_;
  /// The earlier stage's, by the matcher's keys.
  std::unordered_map<size_t, std::vector<const Instruction*>> operations_;
  /// The function's, by first use.
  std::vector<const SourcePath*> files_;
};

}  // namespace plumbline
