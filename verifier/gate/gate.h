#pragma once

#include "gate/plumbline.h"
#include "report/report.h"

namespace plumbline {

/// Reads, assembles and judges. If it throws, `report` keeps what was found until then.
void run_gate(const CheckOptions& options, Report& report);

}  // namespace plumbline
