#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kDirectiveTooNew = {
    .id = "directive-too-new",
    .severity = Severity::kError,
    .summary = "No debug directive of PTX is newer than the file's .version.",
    .explanation =
        "ptxas refuses the file otherwise. The usual cause is a front end that lowers .version to "
        "suit an older driver, and keeps the inlined_at that a newer LLVM wrote. The finding names "
        "the version that is needed.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kDirectiveTooNew>,
};

}  // namespace plumbline::rules
