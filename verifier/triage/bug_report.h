#pragma once

#include <array>
#include <string>

#include "triage/reduce.h"

namespace plumbline::triage {

constexpr const char* reduced_file_of(Stage stage) {
  return stage == Stage::kBytecode ? "reduced.tileirbc" : "reduced.ptx";
}

inline constexpr std::array kBugReportFiles = {reduced_file_of(Stage::kBytecode),
                                               reduced_file_of(Stage::kPtx),
                                               "reduced.txt",
                                               "fingerprint.json",
                                               "replay.sh",
                                               "README.md"};

/// Writes those that the stage needs into `folder`, and removes the rest of them. Others stay.
void write_bug_report(const std::string& folder, const Report& report, const Cause& cause,
                      const Job& job, const Reduction& reduction);

}  // namespace plumbline::triage
