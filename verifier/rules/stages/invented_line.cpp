#include "rules/rule.h"
#include "rules/stages/invention.h"

namespace plumbline::rules {
namespace {

void check(const FunctionSubject& subject, Findings& findings) {
  report_inventions(subject, Invention::kLine, "the bytecode has no such location", findings);
}

}  // namespace

extern constexpr Rule kInventedLine = {
    .id = "invented-line",
    .severity = Severity::kError,
    .summary = "Every location in a cubin comes from the bytecode.",
    .explanation =
        "In line mode an instruction's chain must be an operation's chain, a caller's part of one, "
        "or the kernel's definition line. In full mode each row must be a frame of such a chain, "
        "and each inlined call must have the callers of one. Files and lines are compared, and "
        "columns where both stages have them. An operation that leaves no instruction is only a "
        "matter of coverage.",
    .judge_function = check,
};

}  // namespace plumbline::rules
