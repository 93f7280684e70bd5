#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kVariableMissing = {
    .id = "variable-missing",
    .severity = Severity::kError,
    .summary = "At each stop of a trace, the debugger knows each name.",
    .explanation =
        "The variable has no description, its scope does not cover the stop, or its type has no "
        "such member. `plumbline dump --variables` shows what there is.",
    .needs = Need::kRun,
    .judge_function = report_discrepancies<Discrepancy::Kind::kVariableMissing>,
};

}  // namespace plumbline::rules
