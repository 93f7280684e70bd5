#pragma once

#include <vector>

#include "rules/baseline.h"

namespace plumbline {

/// The operations of helpers that must have left instructions in `later`. The operation map names
/// them; a function without one is judged by the kind of work, if it writes anything.
std::vector<Site> work_of_helpers(const Baseline& baseline, const Function& later);

}  // namespace plumbline
