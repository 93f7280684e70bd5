#pragma once

#include <set>
#include <vector>

#include "gate/ledger.h"
#include "rules/rule.h"

namespace plumbline {

/// The findings that a manifest expects: which occur, and which could have but do not.
class Expectations {
 public:
  /// `manifest` may be null.
  explicit Expectations(const Manifest* manifest) : manifest_(manifest) {}

  /// Tells what the check has looked at. `function` is null for an artifact as a whole.
  void cover(Stage stage, const Function* function, const Function* earlier);

  /// The entry that expects the finding, or null.
  const ExpectedFinding* accept(Stage stage, const Finding& finding, const Function* earlier);

  /// The entries that should have occurred. Those out of this check's reach go to the ledger.
  std::vector<const ExpectedFinding*> close(bool has_kernel_filter, Ledger& ledger) const;

 private:
  const Manifest* manifest_;
  std::set<const ExpectedFinding*> covered_;
  std::set<const ExpectedFinding*> found_;
};

}  // namespace plumbline
