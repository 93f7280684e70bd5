#pragma once

#include "report/report.h"
#include "rules/rule.h"

namespace plumbline {

/// How much of the earlier stage and of the manifest the function still shows. No figure is a
/// fault: sound builds have kept under half of their chains.
Coverage measure_coverage(const FunctionSubject& subject);

/// One for each step back to the earlier stage.
std::vector<LinkCounts> count_links(const FunctionSubject& subject);

}  // namespace plumbline
