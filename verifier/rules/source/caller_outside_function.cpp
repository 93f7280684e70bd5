#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kCallerOutsideFunction = {
    .id = "caller-outside-function",
    .severity = Severity::kError,
    .summary = "The line of each inlined call lies in the function that makes it.",
    .explanation =
        "A call site outside its caller usually means that callee and caller are swapped, or that "
        "a frame has the name of its neighbour. Functions are found as for line-outside-function, "
        "and where an extent is uncertain nothing is reported.",
    .needs = Need::kSources,
    .judge_function = report_source_faults<SourceFault::Kind::kCallerOutsideFunction>,
};

}  // namespace plumbline::rules
