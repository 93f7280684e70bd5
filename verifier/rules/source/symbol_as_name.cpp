#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kSymbolAsName = {
    .id = "symbol-as-name",
    .severity = Severity::kError,
    .summary = "A subprogram's name is its function's in the source, not its symbol.",
    .explanation =
        "Otherwise a backtrace shows demo__widen, and a breakpoint on widen finds nothing. Put the "
        "symbol in the linkage name. It is found where the name is mangled in LLVM IR, or in "
        "Python and Rust where it is the name on the definition line with more around it, and "
        "there is no other linkage name. A kernel of Python may be renamed.",
    .needs = Need::kSources,
    .harm = Harm::kSymbolAsName,
    .judge_function = report_source_faults<SourceFault::Kind::kSymbolAsName>,
};

}  // namespace plumbline::rules
