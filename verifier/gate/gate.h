#pragma once

#include "gate/plumbline.h"
#include "report/report.h"

namespace plumbline {

/// Reads, assembles and judges. After an error the report has that, and what was found until then.
Report run_gate(const CheckOptions& options);

}  // namespace plumbline
