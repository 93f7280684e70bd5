#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace plumbline {

/// One cause that no manifest expects and no limitation waives, unless newly, with its findings. Or
/// the gaps of one kind that fail, or are more than a note.
struct Problem {
  /// The first finding's rule, or the id of a triage's cause.
  std::string id;
  Severity severity = Severity::kNote;
  std::string title;
  /// The finding that matters most is first. A refusal to assemble has none.
  std::vector<const ReportFinding*> findings;
  std::vector<const NotChecked*> gaps;
  /// In a triage.
  const Cause* cause = nullptr;
  bool fails = false;
  bool is_new = false;

  /// "new error", "warning".
  std::string label() const;
};

/// The new ones first, then those that fail, then by severity.
std::vector<Problem> problems_of(const Report& report);

/// "FAIL: 1 error, 2 notes". A pass also says how much was checked.
std::string verdict_line(const Report& report, const std::vector<Problem>& problems);

}  // namespace plumbline
