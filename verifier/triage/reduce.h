#pragma once

#include <cstddef>
#include <string>

#include "triage/triage.h"

namespace plumbline::triage {

struct Reduction {
  /// As the job's assembler reads it.
  std::string bytecode;
  size_t operations_before = 0;
  size_t operations_after = 0;
  Outcome outcome;
};

/// Shrinks the job's bytecode while it shows the cause. Throws Error if it does not show it without
/// a manifest, whose promises would not hold for less code.
Reduction reduce(const TriageOptions& options, const Settings& settings, const Job& job,
                 const Cause& cause);

}  // namespace plumbline::triage
