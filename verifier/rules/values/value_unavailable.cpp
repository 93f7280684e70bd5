#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kValueUnavailable = {
    .id = "value-unavailable",
    .severity = Severity::kWarning,
    .summary = "At each stop of a trace, the debugger has a value.",
    .explanation =
        "It says `<optimized out>`: the variable has no location there, or the cubin no longer "
        "keeps its register. That is common after the last use of a variable, and so only a "
        "warning.",
    .needs = Need::kRun,
    .judge_function = report_discrepancies<Discrepancy::Kind::kValueUnavailable>,
};

}  // namespace plumbline::rules
