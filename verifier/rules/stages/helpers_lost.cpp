#include <algorithm>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

bool is_inlined(const Site& site) {
  return site.chain != nullptr && site.chain->caller != nullptr;
}

/// An operation of a helper that must have left instructions, or null.
const Site* work_of_a_helper(const Function& function, const Baseline& baseline) {
  if (baseline.has_operation_map()) {
    for (const Site& site : function.sites) {
      const Site* operation = baseline.mapped_operation(site);
      if (operation != nullptr && is_inlined(*operation)) return operation;
    }
  } else if (!effect_instructions(function, SiteKind::kWrite).empty()) {
    for (const Site& operation : baseline.earlier().sites) {
      if (operation.does_lasting_work && is_inlined(operation)) return &operation;
    }
  }
  return nullptr;
}

void check(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (subject.baseline == nullptr || !function.scopes.empty() ||
      std::ranges::any_of(function.sites, is_inlined))
    return;
  if (const Site* work = work_of_a_helper(function, *subject.baseline)) {
    findings.push_back(
        {.message = "no inlined frame is left, though helpers did work", .expected = work->chain});
  }
}

}  // namespace

extern constexpr Rule kHelpersLost = {
    .id = "helpers-lost",
    .severity = Severity::kError,
    .summary = "When helpers did work, a cubin keeps at least one inlined frame.",
    .explanation =
        "Charging all of a helper's code to its call is legal line by line, and leaves no way to "
        "stop in any helper. With the operation map, a helper did work if an instruction maps to "
        "one of its operations. Without it, a helper did work if the kernel writes, and the helper "
        "holds, outside any `if`, a load, mma, reduction, scan, division or float arithmetic that "
        "an effect needs. A helper that folds away is no loss, and no share of surviving frames is "
        "demanded.",
    .judge_function = check,
};

}  // namespace plumbline::rules
