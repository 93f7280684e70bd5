#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kDefinitionOnDecorator = {
    .id = "definition-on-decorator",
    .severity = Severity::kNote,
    .summary = "A Python function is defined on its `def` line, not on a decorator above it.",
    .explanation =
        "Python gives a decorated function the line of its first decorator, and cuTile Python and "
        "others pass that on. A breakpoint on the `def` line may then miss. It is a convention and "
        "no fault, so this is a note.",
    .needs = Need::kSources,
    .harm = Harm::kOtherDefinitionLine,
    .judge_function = report_source_faults<SourceFault::Kind::kDefinitionOnDecorator>,
};

}  // namespace plumbline::rules
