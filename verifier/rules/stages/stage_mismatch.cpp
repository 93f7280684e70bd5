#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_stage_mismatch(const FunctionSubject& subject, Findings& findings) {
  if (subject.is_assembled) return;
  if (const std::string_view misfit = subject.lineage->misfit(); !misfit.empty())
    findings.push_back({.message = std::string(misfit)});
  const Function& function = subject.function;
  if (function.is_kernel && !subject.asked_mode && function.debug.mode == Mode::kLine &&
      subject.earlier->debug.mode == Mode::kFull) {
    findings.push_back({.message = fmt::format("the {} is in full mode, and this has only lines",
                                               noun_of(subject.earlier->stage))});
  }
}

}  // namespace

extern constexpr Rule kStageMismatch = {
    .id = "stage-mismatch",
    .severity = Severity::kError,
    .summary = "Each stage was made from the one before it.",
    .explanation =
        "A stale file can pass every other rule while the real one is wrong. A cubin embeds its "
        "PTX, whose target and instructions must be those of the PTX that was given; comments, "
        "locations and symbols do not count. From tileiras 13.4, PTX and cubins list their "
        "operations, which must be the bytecode's. A kernel has as many parameters in PTX as in "
        "LLVM IR. A stage in full mode is not followed by one with only lines; if that is meant, "
        "give --mode line. Otherwise, build all the files in one go.",
    .needs = Need::kEarlierStage,
    .judge_function = check_stage_mismatch,
};

}  // namespace plumbline::rules
