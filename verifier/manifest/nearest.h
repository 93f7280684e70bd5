#pragma once

#include "manifest/match.h"
#include "support/search_budget.h"

namespace plumbline {

/// What a finding shows beside a broken promise.
class NearestFinder {
 public:
  explicit NearestFinder(const PatternMatcher& matcher) : matcher_(matcher) {}

  std::optional<Chain> chain_for(const ChainPattern& pattern,
                                 const std::vector<InstructionChain>& candidates);
  /// `chains` are those that the instruction may have.
  EntryOutcome::Unexpected pattern_for(const ManifestEntry& entry, const Instruction& instruction,
                                       const std::vector<Chain>& chains);

 private:
  const PatternMatcher& matcher_;
  SearchBudget budget_;
};

}  // namespace plumbline
