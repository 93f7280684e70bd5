#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gate/plumbline.h"
#include "report/baseline.h"
#include "triage/collect.h"
#include "triage/runner.h"

namespace plumbline::triage {

struct TriageOptions {
  /// `check.toolchain` does not count. Without files, the built-in probes are the inputs.
  CheckOptions check;
  std::vector<std::string> toolchains;
  /// Take the files' code, under the probes' debug information.
  bool probes = false;
  /// 0 for every core.
  size_t jobs = 0;
  /// In seconds, for each run of an assembler. 0 for the usual one.
  uint32_t time_limit = 0;
  /// "I/N", or empty.
  std::string shard;
  /// The two toolchains of an upgrade, which are then all that `toolchains` has. Else empty.
  std::string from;
  std::string to;
  /// Told of each finished cell, by one thread at a time. May be empty.
  std::function<void(size_t done, size_t total)> progress;

  Runner runner(bool caches = true) const;
};

/// On the options' threads.
void run_with_progress(const TriageOptions& options, size_t count,
                       const std::function<void(size_t)>& work);

/// Oldest first, each once. Installs them if asked to, and throws Error if one is not installed.
std::vector<Toolchain> ready_toolchains(const TriageOptions& options, bool only_ptxas = false);

/// One run of a matrix.
class Triage {
 public:
  /// Reads the inputs. Throws Error.
  explicit Triage(const TriageOptions& options);

  Report run() const;

  /// What was run for a cell of the report.
  Job job_of(const Cell& cell) const;
  const Settings& settings() const { return settings_; }

 private:
  void read_test_cases();
  void plan();
  Report check_inputs() const;
  void blame_causes(Report& report, std::span<const Outcome> outcomes, const Runner& runner) const;

  const TriageOptions& options_;
  Settings settings_;
  std::optional<Baseline> baseline_;
  /// Less its test cases.
  Collection collection_;
  /// The user's files, or probes made of them.
  std::deque<TestCase> owned_;
  std::vector<const TestCase*> test_cases_;
  std::vector<Toolchain> toolchains_;
  Matrix matrix_;
  /// By row.
  std::vector<const TestCase*> row_test_cases_;
};

}  // namespace plumbline::triage
