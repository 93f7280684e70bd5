#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gate/diagnostician.h"
#include "report/report.h"

namespace plumbline {

/// Findings that one mistake explains.
struct Bug {
  /// As in Diagnosis.
  Diagnosis::Kind kind = Diagnosis::Kind::kUnknown;
  int64_t amount = 0;
  Stage first_stage = Stage::kBytecode;
  /// Indices into the report's findings, and into the clues.
  std::vector<size_t> findings;
};

Headline headline_for(const Bug& bug, const Report& report, std::span<const Clue> clues);

}  // namespace plumbline
