#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "gate/inputs.h"
#include "report/report.h"
#include "toolchain/assembly_cache.h"
#include "triage/test_case.h"

namespace plumbline::triage {

/// The symptom of an output that has none of the source's locations.
inline constexpr std::string_view kTotalLoss = "kernel-in-printed-module";

struct Job {
  const TestCase& test_case;
  const Toolchain& toolchain;
  std::string arch;
  Mode mode;
};

struct Outcome {
  /// The cell's place in a matrix is not set.
  Cell cell;
  /// What the assembler made, and its findings: each with a symptom, none a note, none expected.
  Report report;

  bool has_run() const { return cell.state <= CellState::kFail; }
  bool shows(std::string_view symptom) const;
  /// Whether a fault of this symptom could have been seen. A total loss hides all others.
  bool could_show(std::string_view symptom) const;
};

/// The cause that a finding belongs to.
std::string cause_id_of(const ReportFinding& finding);

/// Assembles and judges. Safe for threads.
class Runner {
 public:
  /// Of `options`, only the cache and what says how to judge count.
  Runner(CheckOptions options, std::optional<std::chrono::seconds> time_limit);

  /// Trouble with the assembler does not throw: it is a cell that has not run.
  Outcome run(const Job& job, const Settings& settings) const;

  /// Runs a job for the PTX that ptxas is given. It has run if there is such PTX.
  Outcome run_to_ptx(const Job& job, const Settings& settings) const;

  /// What ptxas is given. Throws Error.
  std::string ptx_for(const Job& job) const;

  /// The bytecode as this job's assembler gets it. Throws Error.
  static std::string bytecode_for(const Job& job);

 private:
  Assembly assemble(const Job& job, Cell& cell) const;
  /// `ptx` may be null. Else it is what a cubin was assembled from.
  void judge(const Job& job, std::string_view made, const Artifact* ptx, const Settings& settings,
             Outcome& outcome) const;

  CheckOptions options_;
  AssemblyCache cache_;
  std::optional<std::chrono::seconds> time_limit_;
};

/// Leaves the findings that count, and gives those without a symptom one.
void keep_causes(Report& report);

}  // namespace plumbline::triage
