#include <fmt/core.h>

#include "manifest/recorded_variables.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void report_broken(const std::vector<BrokenPromise>& broken, Findings& findings) {
  for (const BrokenPromise& one : broken)
    findings.push_back(
        {.message = one.message(), .promise = one.promise->place, .variable = one.variable});
}

void check_recorded_variables(const FunctionSubject& subject, Findings& findings) {
  const auto [recorded, is_known] = subject.recorded_variables;
  const std::string_view stage = noun_of(subject.function.stage);
  if (recorded == nullptr) {
    if (!is_known) return;
    return subject.omissions->push_back({Gap::kPromiseNotCarried,
                                         fmt::format("the snapshot's variables in the {}", stage),
                                         "it has them for another stage, mode or architecture"});
  }
  const RecordedOutcome outcome = match_recorded(*recorded, subject.function);
  report_broken(outcome.broken, findings);
  // The gap of a pin that has lapsed says as much.
  if (outcome.has_same_registers || subject.lapsed_pin != nullptr) return;
  subject.omissions->push_back(
      {Gap::kSnapshotLapsed,
       fmt::format("where the variables of {} lie in the {}",
                   subject.function.debug.subprogram->name, stage),
       recorded->place + ": the code has changed; take the snapshot again"});
}

void check_manifest_wrong_variable(const FunctionSubject& subject, Findings& findings) {
  check_recorded_variables(subject, findings);
  if (subject.function.debug.unit == nullptr) return;
  for (const ManifestKernel* kernel : subject.promises) {
    if (kernel->variables.empty()) continue;
    VariableMatcher matcher(subject.function, false);
    for (const ManifestVariable& promise : kernel->variables)
      report_broken(matcher.match(promise), findings);
  }
}

}  // namespace

extern constexpr Rule kManifestWrongVariable = {
    .id = "manifest-wrong-variable",
    .severity = Severity::kError,
    .summary = "A function has the variables that the manifest states, and none that it forbids.",
    .explanation =
        "A promise may give a type with its layout, a scope, an address class, and lines where the "
        "variable has a value. A snapshot records all of that, and also where each variable lies, "
        "which binds while the code has the same registers. Only full mode has variables. If the "
        "change is meant, take the snapshot again.",
    .judge_function = check_manifest_wrong_variable,
};

}  // namespace plumbline::rules
