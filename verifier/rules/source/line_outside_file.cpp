#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kLineOutsideFile = {
    .id = "line-outside-file",
    .severity = Severity::kError,
    .summary = "Each line lies in its file.",
    .explanation =
        "The line is past the end of the file that was found for it. Either the compiler counted "
        "wrongly, or the file has changed since the build; --source-root chooses another checkout. "
        "Line 0 claims nothing. A file that cannot be found is listed as not checked.",
    .needs = Need::kSources,
    .judge_function = report_source_faults<SourceFault::Kind::kOutsideFile>,
};

}  // namespace plumbline::rules
