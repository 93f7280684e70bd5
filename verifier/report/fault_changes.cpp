#include "report/fault_changes.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "readers/source_name.h"
#include "report/diagnosis.h"
#include "rules/rule.h"
#include "source/libraries.h"

namespace plumbline {
namespace {

struct Fault {
  const ReportFinding* finding = nullptr;
  std::string function;
  /// Where the true line is not known, the false one is a second place.
  std::vector<std::string> places;
  bool keeps_line = false;
};

std::string place_in(const std::string& function, const FramePattern& row) {
  const std::string file = row.file.value_or("");
  return fmt::format("{} {}:{}", function, base_name(file),
                     belongs_to_a_compiler(file) ? 0 : row.line.value_or(0));
}

Fault fault_of(const ReportFinding& finding) {
  Fault fault{
      &finding, source_name_of(finding.function.value_or("")), {}, diagnose(finding).keeps_line()};
  if (!finding.chain.empty() && !finding.expected.empty())
    fault.places.push_back(place_in(fault.function, finding.expected.front().fields));
  if (!finding.chain.empty() && !finding.is_exact)
    fault.places.push_back(place_in(fault.function, finding.chain.front().fields));
  if (finding.chain.empty()) fault.places.push_back(fault.function + ' ' + finding.rule);
  return fault;
}

class Faults {
 public:
  explicit Faults(const FindingList& findings) {
    for (const ReportFinding* finding : findings) {
      if (finding->severity == Severity::kNote || finding->accepted) continue;
      const Fault& fault = all_.emplace_back(fault_of(*finding));
      for (const std::string& place : fault.places) has_wrong_line_[place] |= !fault.keeps_line;
      const Harm harm = rule_named(finding->rule).harm;
      if (harm == Harm::kNoLines || harm == Harm::kAllLinesFalse)
        without_lines_.insert(fault.function);
      if (harm == Harm::kAllCallersLost) without_callers_.insert(fault.function);
    }
  }

  const std::vector<Fault>& all() const { return all_; }

  /// Whether that place is at least as wrong here.
  bool has(const Fault& fault) const {
    if (without_lines_.contains("") || without_lines_.contains(fault.function)) return true;
    if (fault.keeps_line && without_callers_.contains(fault.function)) return true;
    return std::ranges::any_of(fault.places, [&](const std::string& place) {
      const auto found = has_wrong_line_.find(place);
      return found != has_wrong_line_.end() && (found->second || fault.keeps_line);
    });
  }

 private:
  std::vector<Fault> all_;
  std::map<std::string, bool> has_wrong_line_;
  /// A loss of all hides each lesser fault. The empty name is a whole file.
  std::set<std::string> without_lines_;
  std::set<std::string> without_callers_;
};

}  // namespace

FaultChanges compare_faults(const FindingList& before, const FindingList& after) {
  const Faults old(before);
  const Faults now(after);
  FaultChanges changes;
  // By limitation and function: the places that it has left, and those that it has come to.
  std::map<std::pair<std::string, std::string>, std::array<std::set<std::string>, 2>> moves;
  const auto moves_of = [&](const Fault& fault) -> auto& {
    return moves[{fault.finding->limitation.value_or(""), fault.function}];
  };
  for (const Fault& fault : old.all()) {
    if (now.has(fault)) continue;
    changes.fixed.push_back(fault.finding);
    moves_of(fault)[0].insert(fault.places.front());
  }
  for (const Fault& fault : now.all()) {
    if (!old.has(fault)) moves_of(fault)[1].insert(fault.places.front());
  }
  for (const Fault& fault : now.all()) {
    // Where a known fault strikes depends on the order of the code, which any upgrade changes.
    const auto& [left, reached] = moves_of(fault);
    const bool has_only_moved = fault.finding->limitation && reached.size() <= left.size();
    (old.has(fault) || has_only_moved ? changes.unchanged : changes.newly_broken)
        .push_back(fault.finding);
  }
  return changes;
}

}  // namespace plumbline
