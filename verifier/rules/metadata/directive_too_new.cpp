#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kDirectiveTooNew = {
    .id = "directive-too-new",
    .severity = Severity::kError,
    .summary = "No debug directive of PTX is newer than the file's .version.",
    .explanation =
        "The versions are those of the PTX ISA, and a driver of that age may refuse the file; a "
        "recent ptxas takes inlined_at from 7.0. The usual cause is a front end that lowers "
        ".version to suit an older driver, and keeps what a newer LLVM wrote. The finding names "
        "the version that is needed.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kDirectiveTooNew>,
};

}  // namespace plumbline::rules
