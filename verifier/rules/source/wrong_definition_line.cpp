#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kWrongDefinitionLine = {
    .id = "wrong-definition-line",
    .severity = Severity::kError,
    .summary = "A subprogram's line is one that names its function.",
    .explanation =
        "A debugger lists a function from this line, and the prologue is charged to it. In C++ and "
        "Rust any line of the heading will do. If the file defines no function of that name, as "
        "with a renamed or generated one, nothing is guessed. Nor is it on the line of a macro.",
    .needs = Need::kSources,
    .harm = Harm::kOtherDefinitionLine,
    .judge_function = report_source_faults<SourceFault::Kind::kWrongDefinition>,
};

}  // namespace plumbline::rules
