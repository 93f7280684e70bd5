#pragma once

#include "report/report.h"

namespace plumbline::triage {

/// Fills the upgrade of a triage's matrix, and decides anew: only what gets worse fails, even if a
/// limitation knows it.
void judge_upgrade(Report& report);

}  // namespace plumbline::triage
