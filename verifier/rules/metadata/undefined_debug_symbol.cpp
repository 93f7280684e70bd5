#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kUndefinedDebugSymbol = {
    .id = "undefined-debug-symbol",
    .severity = Severity::kError,
    .summary = "The debug sections of PTX refer only to labels and symbols that exist.",
    .explanation =
        "ptxas refuses such a file. The usual cause is a symbol with a character that PTX does not "
        "allow: the back end spells it `a_$_0` in the code and `a.0` in the DIE. Give the global a "
        "plain name, or use a later LLVM.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kUndefinedSymbol>,
};

}  // namespace plumbline::rules
