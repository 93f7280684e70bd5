#pragma once

#include <optional>
#include <string>

#include "triage/reduce.h"

namespace plumbline::triage {

/// Tells whether a smaller input still has the fault. Safe for threads.
class Oracle {
 public:
  Oracle(const TriageOptions& options, const Settings& settings, const Job& job,
         const Cause& cause);

  const Job& job() const { return job_; }
  const Runner& runner() const { return runner_; }
  size_t threads() const { return threads_; }
  /// Nothing if it does not show the cause. Throws Error if the input cannot be read.
  std::optional<Outcome> outcome_of(const std::string& input) const;

 private:
  size_t threads_;
  Runner runner_;
  Settings settings_;
  const Job& job_;
  const Cause& cause_;
};

/// Each starts from a reduction that has the whole input, and its outcome.
void reduce_bytecode(const Oracle& oracle, Reduction& best);
void reduce_ptx(const Oracle& oracle, Reduction& best);

}  // namespace plumbline::triage
