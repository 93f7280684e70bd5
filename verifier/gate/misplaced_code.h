#pragma once

#include <unordered_set>

#include "rules/rule.h"

namespace plumbline {

/// The code of one function whose position a finding has already settled. So one fault is told
/// once, and a limitation, a manifest or a baseline that excuses it need not know of wrong-location
/// too.
class MisplacedCode {
 public:
  /// In the order of the rules.
  void add(const Finding& finding, bool is_excused);
  bool repeats(const Finding& finding) const;

 private:
  std::unordered_set<const Instruction*> instructions_;
  std::unordered_set<const Scope*> scopes_;
};

}  // namespace plumbline
