#include "rules/rule.h"
#include "rules/stages/invention.h"

namespace plumbline::rules {
namespace {

void check_frame_dropped(const FunctionSubject& subject, Findings& findings) {
  report_inventions(subject, Invention::kDroppedFrames, "frames of this chain are missing",
                    findings);
}

}  // namespace

extern constexpr Rule kFrameDropped = {
    .id = "frame-dropped",
    .severity = Severity::kWarning,
    .summary = "A chain keeps all its frames from one stage to the next.",
    .explanation =
        "The chain is an earlier one with frames left out, so a helper's line appears under "
        "the wrong caller, or under none. The line itself is true, which is why this is a warning; "
        "on a write or a trap, effect-misplaced makes it an error. A chain that has lost only its "
        "innermost frames is a caller's part of one, and is fine.",
    .needs = Need::kEarlierStage,
    .is_about_positions = true,
    .judge_function = check_frame_dropped,
};

}  // namespace plumbline::rules
