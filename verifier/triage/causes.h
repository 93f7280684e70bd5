#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/report.h"
#include "triage/runner.h"

/// From the outcomes of cells to a report with causes. It runs nothing, so shards merge into just
/// what one run gives.
namespace plumbline::triage {

/// `inputs` is the check of the inputs themselves. `outcomes` are in the order of a matrix's cells,
/// and have their places set. No cause has its blame yet, but for those of the front end.
Report compose(Report inputs, Matrix matrix, std::span<const Outcome> outcomes);

/// How the one error that compose adds begins.
constexpr std::string_view kGapsStart = "not every cell could run: ";

/// Whether this toolchain could have shown the cause's symptom in that row, and does not.
bool is_free_of(const Outcome& outcome, const Cause& cause);

}  // namespace plumbline::triage
