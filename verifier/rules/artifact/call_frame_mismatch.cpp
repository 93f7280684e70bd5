#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kCallFrameMismatch = {
    .id = "call-frame-mismatch",
    .severity = Severity::kError,
    .summary =
        "In a full-mode cubin, .debug_frame describes each function's frame at its true size.",
    .explanation =
        "A debugger finds callers, and every variable on the stack, from the frame's base. Each "
        "function with a DIE needs an entry in `.debug_frame`, whose largest offset from the stack "
        "pointer is the frame size in `.nv.info`. Routines without a DIE are left out.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kCallFrame>,
};

}  // namespace plumbline::rules
