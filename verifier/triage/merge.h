#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace plumbline::triage {

/// The reports of a triage's shards as one, or any reports of `check` one after another. Throws
/// Error if a shard is missing, repeated or foreign.
Report merge_reports(const std::vector<std::string>& paths);

}  // namespace plumbline::triage
