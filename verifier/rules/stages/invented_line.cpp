#include <fmt/core.h>

#include "rules/rule.h"
#include "rules/stages/invention.h"

namespace plumbline::rules {
namespace {

void check_invented_line(const FunctionSubject& subject, Findings& findings) {
  report_inventions(
      subject, Invention::kLine,
      fmt::format("the {} has no such location", subject.legal_chains->earlier_noun()), findings);
}

}  // namespace

extern constexpr Rule kInventedLine = {
    .id = "invented-line",
    .severity = Severity::kError,
    .summary = "Every location comes from the earlier stage.",
    .explanation =
        "In line mode an instruction's chain must be an earlier chain, a caller's part of one, a "
        "callee's chain joined to its call's, or the function's definition line. In full mode each "
        "row must be a frame of such a chain, and each inlined call must have the callers of one. "
        "Files and lines are compared, and columns where both stages have them. Line 0 claims "
        "nothing. An operation that leaves no instruction is only a matter of coverage.",
    .needs = Need::kEarlierStage,
    .is_about_positions = true,
    .harm = Harm::kFalseLine,
    .judge_function = check_invented_line,
};

}  // namespace plumbline::rules
