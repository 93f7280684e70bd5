#pragma once

#include <string>
#include <vector>

#include "report/problems.h"
#include "report/report.h"

/// Parts of the text report, in whole lines that are safe for a terminal.
namespace plumbline {

/// Each file, and what it was compared with.
std::string files_text(const Report& report);

/// Where it is, and its chains.
std::string finding_text(const Report& report, const ReportFinding& finding);

/// The finding's headline, its stage and what to do next; empty if it has none.
std::string headline_text(const Report& report, const ReportFinding& finding);

/// The problem's first finding and what else it trips; or all of a triage's cause.
std::string problem_text(const Report& report, const Problem& problem);

struct GapSummary {
  std::string id;
  /// The first few of what was not checked. Not yet safe.
  std::string items;
};

/// One for each kind of gap.
std::vector<GapSummary> summarise_gaps(const Report& report);

/// A line for each kind of gap.
std::string not_checked_text(const Report& report);

/// The expected or the nearest chain, and the actual one, with their source lines.
std::string chains_text(const ReportFinding& finding);

/// The grid, and what became of each operation in a probe.
std::string matrix_text(const Report& report, const Matrix& matrix);

/// Part of a line, and not yet safe.
std::string title_of(const Report& report, const Matrix& matrix, const Cause& cause);

/// The cause's versions, an example, the blame and the evidence.
std::string cause_text(const Report& report, const Matrix& matrix, const Cause& cause);

}  // namespace plumbline
