#include "gate/misplaced_code.h"

namespace plumbline {

void MisplacedCode::add(const Finding& finding, bool is_excused) {
  const Rule& rule = *finding.rule;
  if (!rule.is_about_positions || (rule.severity != Severity::kError && !is_excused)) return;
  instructions_.insert(finding.instructions.begin(), finding.instructions.end());
  if (finding.scope != nullptr) scopes_.insert(finding.scope);
}

bool MisplacedCode::repeats(const Finding& finding) const {
  if (!finding.rule->comes_second) return false;
  return finding.link != nullptr ? instructions_.contains(finding.link->instruction)
                                 : scopes_.contains(finding.scope);
}

}  // namespace plumbline
