#include "triage/reduce.h"

#include <algorithm>

#include "support/error.h"
#include "support/parallel.h"
#include "triage/oracle.h"

namespace plumbline::triage {

Oracle::Oracle(const TriageOptions& options, const Settings& settings, const Job& job,
               const Cause& cause)
    : threads_(threads_for(options.jobs)),
      runner_(options.runner(false)),
      settings_{.limitations = settings.limitations, .classifies = true},
      job_(job),
      cause_(cause) {}

std::optional<Outcome> Oracle::outcome_of(const std::string& input) const {
  TestCase test_case = test_case_of(job_.test_case.name, {input});
  test_case.is_relocatable = job_.test_case.is_relocatable;
  Outcome outcome = runner_.run({test_case, job_.toolchain, job_.arch, job_.mode}, settings_);
  // The example's rule stays, so that an error does not shrink to a warning.
  const bool shows =
      outcome.cell.limitation.value_or(outcome.cell.symptom) == cause_.id ||
      std::ranges::any_of(outcome.report.findings, [&](const ReportFinding& finding) {
        return cause_id_of(finding) == cause_.id && finding.rule == cause_.rules.front();
      });
  return shows ? std::optional(std::move(outcome)) : std::nullopt;
}

Reduction reduce(const TriageOptions& options, const Settings& settings, const Job& job,
                 const Cause& cause) {
  const Oracle oracle(options, settings, job, cause);
  const Stage given = job.test_case.stage();
  const bool is_bytecode = given == Stage::kBytecode;
  Reduction best{.bytes = is_bytecode ? Runner::bytecode_for(job) : oracle.runner().ptx_for(job),
                 .stage = is_bytecode ? Stage::kBytecode : Stage::kPtx};
  std::optional<Outcome> outcome = oracle.outcome_of(best.bytes);
  if (!outcome && given == Stage::kLlvmIr)
    fail("{}: {} is no fault of ptxas, and LLVM IR cannot be reduced", job.test_case.name,
         cause.id);
  if (!outcome)
    fail("{}: {} shows only against the manifest, so it cannot be reduced", job.test_case.name,
         cause.id);
  best.outcome = std::move(*outcome);
  (is_bytecode ? reduce_bytecode : reduce_ptx)(oracle, best);
  return best;
}

}  // namespace plumbline::triage
