#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kSharedLineTable = {
    .id = "shared-line-table",
    .severity = Severity::kError,
    .summary = "No two compile units with code have one line table.",
    .explanation =
        "ptxas writes one line table for a PTX file, so two units in that file both claim all its "
        "rows, and a debugger may look up a line in the unit that lacks the function. Compile each "
        "full-mode module to a PTX file of its own, and link those. Linked units have a table "
        "each, and a unit that only declares inlined helpers does not count.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kSharedLineTable>,
};

}  // namespace plumbline::rules
