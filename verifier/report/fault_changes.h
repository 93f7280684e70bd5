#pragma once

#include <vector>

#include "report/report.h"

namespace plumbline {

using FindingList = std::vector<const ReportFinding*>;

/// What became of the errors and warnings of one build in another. A limitation excuses none.
struct FaultChanges {
  /// Of the earlier build.
  FindingList fixed;
  /// Of the later one.
  FindingList newly_broken;
  FindingList unchanged;
};

/// A fault is its true line in its function, whatever the stage and the rule that show it.
FaultChanges compare_faults(const FindingList& before, const FindingList& after);

}  // namespace plumbline
