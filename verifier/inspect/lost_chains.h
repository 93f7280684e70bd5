#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/outline.h"
#include "report/fault_changes.h"

namespace plumbline {

/// Tells the chains whose absence is a loss from those that were wrong, or have become better.
class LostChains {
 public:
  /// `is_upgrade` if other versions of the tools made the head.
  LostChains(const Outline& base, const Outline& head, const FindingList& base_faults,
             const FindingList& head_faults, bool is_upgrade);

  /// Other tools have made other code.
  bool is_other_code() const { return is_other_code_; }

  /// For a chain of the base that the head lacks. Empty if that is a loss.
  std::string_view excuse_for(const OutlineChain& chain) const;

 private:
  using Lines = std::vector<std::string>;

  /// How a chain of the head on the same line stands for it; empty if none does. Then one may be a
  /// worse form of it.
  std::string_view successor_of(const OutlineChain& chain, bool& has_degraded) const;
  bool was_wrong(const OutlineChain& chain) const;
  /// The lines of a compiler's own file that has changed count as one.
  Lines lines_of(const std::vector<OutlineFrame>& frames) const;

  bool is_upgrade_;
  bool is_other_code_;
  /// The chains of the head, each frame as the first line of its statement.
  std::set<Lines> head_statements_;
  std::set<std::string> changed_files_;
  std::set<Lines> false_chains_;
  /// The base's lines are those of a text that the compiler printed.
  bool is_all_false_ = false;
  /// The true lines of the head's faults that a limitation knows.
  std::set<std::string> known_to_move_;
  std::set<Lines> base_chains_;
  /// The head's, callers' parts included, by their first lines, each with its first name.
  std::map<std::string, std::set<std::pair<Lines, std::string>>> head_chains_;
  bool head_has_calls_ = false;
};

}  // namespace plumbline
