#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kDebugListLength = {
    .id = "debug-list-length",
    .severity = Severity::kError,
    .summary = "A function's debug list has one id for the function and one for each operation.",
    .explanation =
        "Operations get their locations by position in this list, nested operations and "
        "terminators included. NVIDIA's reader never checks the list's end: surplus ids are "
        "ignored, and a short list borrows from the next function. Either usually means that every "
        "location after some point belongs to a neighbour.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kListLength>,
};

}  // namespace plumbline::rules
