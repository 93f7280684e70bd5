#pragma once

#include <optional>

#include "gate/plumbline.h"
#include "report/baseline.h"

namespace plumbline {

/// Before the work, so that a wrong path costs no time. Throws Error.
std::optional<Baseline> read_baseline(const CheckOptions& options);

/// Compares with the baseline, if there is one, and decides as the options say.
void conclude(Report& report, const std::optional<Baseline>& baseline, const CheckOptions& options);

}  // namespace plumbline
