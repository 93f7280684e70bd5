#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kFileNumber = {
    .id = "file-number",
    .severity = Severity::kError,
    .summary = "Each file number that PTX uses is defined by exactly one .file.",
    .explanation =
        "ptxas refuses a number that is defined twice, and code under an undefined number has no "
        "file to show. Both come from joining PTX texts without numbering their files anew. A "
        ".file may stand after its uses, and one path may have two numbers.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kFileNumber>,
};

}  // namespace plumbline::rules
