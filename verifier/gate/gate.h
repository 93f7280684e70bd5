#pragma once

#include <memory>

#include "gate/plumbline.h"
#include "report/report.h"

namespace plumbline {

/// Reads, assembles and judges. After an error the report has that, and what was found until then.
/// `last_build`, if there is one, takes over what would be freed at the end.
Report run_gate(const CheckOptions& options, std::shared_ptr<const void>* last_build = nullptr);

/// Gives the report the tools of its last stage, if all its artifacts agree.
void report_common_tools(Report& report);

}  // namespace plumbline
