#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kUnknownDebugAttribute = {
    .id = "unknown-debug-attribute",
    .severity = Severity::kError,
    .summary = "Every debug attribute has a known tag.",
    .explanation =
        "NVIDIA's reader takes an attribute with an unknown tag for the unknown location, so "
        "whatever uses it loses its line without a word. Tag 0, the unknown location itself, is "
        "fine.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kUnknownAttribute>,
};

}  // namespace plumbline::rules
