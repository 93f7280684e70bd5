#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kSharedSubprogram = {
    .id = "shared-subprogram",
    .severity = Severity::kError,
    .summary = "A subprogram of LLVM IR belongs to one function.",
    .explanation =
        "LLVM's verifier rejects a subprogram that is attached to two, and a back end that does "
        "not verify describes only one of them. It happens when a function is cloned, or wrapped "
        "in a kernel, with its !dbg. Two subprograms for one source function are fine.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kSharedSubprogram>,
};

}  // namespace plumbline::rules
