#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gate/plumbline.h"
#include "report/report.h"

namespace plumbline::step {

/// An empty string is an option that was not given.
struct StepOptions {
  /// `check.kernels` has at most one name.
  CheckOptions check;
  std::string arguments;
  std::string grid = "1";
  std::string block = "1";
  uint64_t thread = 0;
  /// Bytes of dynamic shared memory.
  uint64_t shared = uint64_t{48} * 1024;
  std::optional<uint64_t> step_limit;
  /// The paths of traces.
  std::string expect;
  std::string record;
  /// SOURCE:LINE[:HIT].
  std::string breakpoint;
  std::string core;
  bool writes_arrays = false;
};

struct StepResult {
  /// Without `expect`.
  std::string listing;
  /// With `expect`. Else it has only the errors.
  Report report;
  /// The kernel has ended itself. The last error says how.
  bool has_trapped = false;
};

/// Bad input does not throw: it is among the errors of the report.
StepResult run_step(const StepOptions& options);

}  // namespace plumbline::step
