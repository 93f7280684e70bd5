#include <algorithm>

#include <fmt/core.h>

#include "model/compare.h"
#include "readers/source_name.h"
#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

void check_shared_undescribed(const ArtifactSubject& subject, Findings& findings) {
  const Artifact& artifact = subject.artifact;
  if (artifact.shared_symbols.empty() || !describes_variables(artifact)) return;
  for (const Storage* symbol : undescribed_shared_symbols(artifact)) {
    const auto user = std::ranges::find_if(subject.functions, [&](const Function* function) {
      return function->debug.unit != nullptr && !is_compiled_from_python(*function) &&
             function->code->mentions(symbol->name);
    });
    if (user == subject.functions.end()) continue;
    findings.push_back({.message = fmt::format(
                            "no variable describes the {} of shared memory in {}, which {} uses",
                            counted(symbol->capacity.value_or(0), "byte"),
                            abbreviate(canonical_symbol(symbol->name), 120),
                            abbreviate(source_name_of((*user)->symbol), 80))});
  }
}

}  // namespace

extern constexpr Rule kSharedUndescribed = {
    .id = "shared-undescribed",
    .severity = Severity::kError,
    .summary = "In full mode, storage in shared memory has a variable that describes it.",
    .explanation =
        "Without one, a debugger cannot print the array by its name. The front end must attach a "
        "`DIGlobalVariableExpression` to the global, and list that in the unit. It shows in LLVM "
        "IR and PTX. Dynamic shared memory has no size to describe, and Python reaches shared "
        "memory through a local array, so both pass.",
    .judge_artifact = check_shared_undescribed,
};

}  // namespace plumbline::rules
