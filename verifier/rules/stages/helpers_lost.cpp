#include <algorithm>

#include "rules/rule.h"
#include "rules/stages/helper_work.h"

namespace plumbline::rules {
namespace {

void check_helpers_lost(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (function.debug.has_inlined_calls() ||
      std::ranges::any_of(function.instructions, &Instruction::is_inlined))
    return;
  const auto work = std::make_shared<const std::vector<Instruction>>(work_of_helpers(subject));
  if (work->empty()) return;
  findings.push_back({.message = "no inlined frame is left, though helpers did work",
                      .nearest = work->front().chain,
                      .origins = *work,
                      .own_origins = work});
}

}  // namespace

extern constexpr Rule kHelpersLost = {
    .id = "helpers-lost",
    .severity = Severity::kError,
    .summary = "When helpers did work, the next stage keeps at least one inlined frame.",
    .explanation =
        "Charging all of a helper's code to its call is legal line by line, and leaves no way to "
        "stop in any helper. With the operation map, a helper did work if an instruction maps to "
        "one of its operations. Without it, a helper did work if the kernel writes, and the helper "
        "holds, outside any `if`, a load, mma, reduction, scan, division or float arithmetic that "
        "an effect needs. In LLVM IR and PTX, work is an access to global memory, three float "
        "operations, or any code that is still on a helper's line. A helper that folds away is no "
        "loss, nor is one behind a branch whose call has left no code, and no share of surviving "
        "frames is demanded.",
    .needs = Need::kEarlierStage,
    .harm = Harm::kAllCallersLost,
    .may_hide_in_ptx = true,
    .judge_function = check_helpers_lost,
};

}  // namespace plumbline::rules
