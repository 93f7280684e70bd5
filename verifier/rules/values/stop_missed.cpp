#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kStopMissed = {
    .id = "stop-missed",
    .severity = Severity::kError,
    .summary = "A breakpoint stops on each line of a trace, as often as the trace says.",
    .explanation =
        "The line has no code, or the thread does not come there so often. See that `--args` and "
        "`--thread` are those that the trace was made with.",
    .needs = Need::kRun,
    .judge_function = report_discrepancies<Discrepancy::Kind::kStopMissed>,
};

}  // namespace plumbline::rules
