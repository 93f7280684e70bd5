#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kUnlistedCompileUnit = {
    .id = "unlisted-compile-unit",
    .severity = Severity::kError,
    .summary = "!llvm.dbg.cu lists the compile unit of each function's subprogram.",
    .explanation =
        "The back end finds debug information through this list. Without the unit, libNVVM fails "
        "for sm_90, and for sm_120 writes PTX without any .loc. Several units in one module are "
        "fine.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kUnlistedUnit>,
};

}  // namespace plumbline::rules
