#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kLineWithoutCode = {
    .id = "line-without-code",
    .severity = Severity::kError,
    .summary = "No location is on a blank line or a comment.",
    .explanation =
        "No code can come from such a line, so a breakpoint on the statement that was meant will "
        "miss. It is the commonest sign of a line that is off by one, or of a source that has "
        "changed since the build. A closing brace, a string and a preprocessor line all count as "
        "code.",
    .needs = Need::kSources,
    .judge_function = report_source_faults<SourceFault::Kind::kWithoutCode>,
};

}  // namespace plumbline::rules
