#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_expected_finding_gone(const RunSubject& subject, Findings& findings) {
  for (const ExpectedFinding* expected : subject.not_found) {
    findings.push_back({.message = fmt::format("{} is expected ({}), but does not occur",
                                               expected->rule, expected->reason),
                        .promise = expected->place});
  }
}

}  // namespace

extern constexpr Rule kExpectedFindingGone = {
    .id = "expected-finding-gone",
    .severity = Severity::kError,
    .summary = "Each finding that the manifest expects still occurs.",
    .explanation =
        "An entry of `expected_findings` lets a known fault pass. Once the fault is fixed, the "
        "entry would only hide its return, so remove it. An entry whose kernel or stage is not "
        "part of the check is listed as not checked instead.",
    .judge_run = check_expected_finding_gone,
};

}  // namespace plumbline::rules
