#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kWrongValue = {
    .id = "wrong-value",
    .severity = Severity::kError,
    .summary = "At each stop of a trace, the debugger prints the expected value.",
    .explanation =
        "It prints another, storage that was never written, or an error. The message says where it "
        "looks. Floats are compared at their own width, within the tolerance of the trace. A union "
        "has the value if one of its members does.",
    .needs = Need::kRun,
    .judge_function = report_discrepancies<Discrepancy::Kind::kWrongValue>,
};

}  // namespace plumbline::rules
