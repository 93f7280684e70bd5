#pragma once

#include "report/matrix.h"
#include "triage/runner.h"

namespace plumbline::triage {

/// Which component causes `symptom` in the job `bad`. It looks at the PTX on its way to ptxas, and
/// swaps components with the tileiras's own release, or else with `good`, which is free of the
/// symptom and may be null. `settings` must have no limitations.
Blame assign_blame(const Runner& runner, const Settings& settings, const Job& bad,
                   const Toolchain* good, const Cause& cause,
                   std::span<const ReportFinding* const> findings);

}  // namespace plumbline::triage
