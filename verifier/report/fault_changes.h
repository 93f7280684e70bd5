#pragma once

#include <vector>

#include "report/report.h"

namespace plumbline {

using FindingList = std::vector<const ReportFinding*>;

/// What became of the errors and warnings of one build in another. A limitation excuses none.
struct FaultChanges {
  /// Findings of the earlier build.
  FindingList fixed;
  /// Findings of the later build.
  FindingList newly_broken;
  FindingList unchanged;
};

/// A fault is its true line in its function, whatever the stage and the rule that show it.
FaultChanges compare_faults(const FindingList& before, const FindingList& after);

}  // namespace plumbline
