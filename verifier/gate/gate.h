#pragma once

#include "gate/plumbline.h"
#include "report/report.h"

namespace plumbline {

/// Reads, assembles and judges. After an error the report has that, and what was found until then.
Report run_gate(const CheckOptions& options);

/// Gives the report the tools of its last stage, if all its artifacts agree.
void report_common_tools(Report& report);

}  // namespace plumbline
