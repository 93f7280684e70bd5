#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kCodeOnDecorator = {
    .id = "code-on-decorator",
    .severity = Severity::kError,
    .summary = "No code of a function is charged to its decorator or attribute.",
    .explanation =
        "Such a line runs at compile time or not at all, so a debugger that steps into the "
        "function jumps above it. Give generated code the definition line, or line 0. Where the "
        "function is said to be defined on that very line, as in cuTile Python, it is a "
        "convention: see definition-on-decorator.",
    .needs = Need::kSources,
    .judge_function = report_source_faults<SourceFault::Kind::kCodeOnDecorator>,
};

}  // namespace plumbline::rules
