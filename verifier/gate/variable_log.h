#pragma once

#include <vector>

#include "report/report.h"

namespace plumbline {

/// A function's variables as a report has them. The copies of an inlined one count as one.
std::vector<ReportVariable> report_variables(const Function& function);

}  // namespace plumbline
