#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kDebugAttributeSurplus = {
    .id = "debug-attribute-surplus",
    .severity = Severity::kError,
    .summary = "A debug attribute ends with its last field.",
    .explanation =
        "NVIDIA's reader ignores bytes after the last field. They usually mean that the producer "
        "wrote the layout of another bytecode version, such as the subprogram flags of 13.5 in an "
        "older file.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kAttributeSurplus>,
};

}  // namespace plumbline::rules
