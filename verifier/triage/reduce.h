#pragma once

#include <cstddef>
#include <string>

#include "triage/triage.h"

namespace plumbline::triage {

struct Reduction {
  /// Bytecode as the job's assembler reads it, or PTX.
  std::string bytes;
  /// For PTX, the number of instructions.
  size_t operations_before = 0;
  size_t operations_after = 0;
  Outcome outcome;
  Stage stage = Stage::kBytecode;
};

/// Shrinks the job's bytecode or PTX while it shows the cause; for LLVM IR, the PTX that is made of
/// it. Throws Error if it does not show it without
/// a manifest, whose promises would not hold for less code.
Reduction reduce(const TriageOptions& options, const Settings& settings, const Job& job,
                 const Cause& cause);

}  // namespace plumbline::triage
