#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kEffectOnHeading = {
    .id = "effect-on-heading",
    .severity = Severity::kError,
    .summary = "No write to global memory and no trap is on a function's heading.",
    .explanation =
        "The heading is where code without a location ends up, so a sanitizer or a core dump would "
        "show the signature and not the statement. A heading that shares its line with the body "
        "does not count, nor does the stack check of a prologue. In C++ only kernels and void "
        "functions are judged, since a constructor has code in its heading.",
    .needs = Need::kSources,
    .judge_function = report_source_faults<SourceFault::Kind::kEffectOnHeading>,
};

}  // namespace plumbline::rules
