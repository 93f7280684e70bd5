#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace plumbline {

/// For each finding, a name that outlasts moved lines, another checkout and another toolchain.
/// Stored baselines and code scanning rely on it, so how it is made must not change.
std::vector<std::string> identities_of(const Report& report);

/// Marks the findings as new or unchanged, and lists those that are fixed.
void compare_with_baseline(Report& report, const Report& baseline, const std::string& path);

}  // namespace plumbline
