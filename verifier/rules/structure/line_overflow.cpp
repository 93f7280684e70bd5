#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kLineOverflow = {
    .id = "line-overflow",
    .severity = Severity::kError,
    .summary = "Lines and columns fit in 32 bits.",
    .explanation =
        "Bytecode can hold 64 bits, but NVIDIA's reader keeps the low 32, which makes another, "
        "plausible line. The usual cause is a negative number written as unsigned.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kLineOverflow>,
};

}  // namespace plumbline::rules
