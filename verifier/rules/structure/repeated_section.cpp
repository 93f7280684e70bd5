#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kRepeatedSection = {
    .id = "repeated-section",
    .severity = Severity::kError,
    .summary = "Each section of a bytecode file appears once.",
    .explanation =
        "NVIDIA's reader accepts a second copy in silence and uses only one, so what the producer "
        "meant is unknown. Plumbline reads the last. Write each section once.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kRepeatedSection>,
};

}  // namespace plumbline::rules
