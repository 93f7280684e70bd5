#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kReaderDisagreement = {
    .id = "reader-disagreement",
    .severity = Severity::kError,
    .summary = "With --cross-check, LLVM and libdwarf read the same DIEs from a cubin.",
    .explanation =
        "The two libraries share no code. They are compared on the number of units and DIEs, and "
        "on the names, ranges, positions and nesting of every subprogram and inlined call. If they "
        "differ, debuggers will differ too, and Plumbline's other findings on this cubin are in "
        "doubt.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kReadersDisagree>,
};

}  // namespace plumbline::rules
