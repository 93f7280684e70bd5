#pragma once

#include <array>
#include <string>

#include "triage/reduce.h"

namespace plumbline::triage {

constexpr const char* kReducedFile = "reduced.tileirbc";
inline constexpr std::array kBugReportFiles = {kReducedFile, "reduced.txt", "fingerprint.json",
                                               "replay.sh", "README.md"};

/// Writes those files into `folder`, and leaves any others there.
void write_bug_report(const std::string& folder, const Report& report, const Cause& cause,
                      const Job& job, const Reduction& reduction);

}  // namespace plumbline::triage
