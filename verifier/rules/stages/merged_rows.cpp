#include <utility>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_merged_rows(const FunctionSubject& subject, Findings& findings) {
  const Links* links = subject.lineage->to_ptx();
  if (links == nullptr) return;
  Finding finding{.message = "ptxas wrote no row where a line number repeats; the first is shown"};
  for (const Link& link : links->all) {
    if (link.row_fault != RowFault::kLineRepeats) continue;
    finding.parts.push_back(link.range);
    if (finding.link != nullptr) continue;
    finding.link = &link;
    finding.instructions = {link.instruction};
    finding.actual = *link.instruction->chain;
    finding.nearest = link.origins.front().chain;
    if (link.is_exact) finding.origin = &link.origins.front();
  }
  if (finding.link != nullptr) findings.push_back(std::move(finding));
}

}  // namespace

extern constexpr Rule kMergedRows = {
    .id = "merged-rows",
    .severity = Severity::kNote,
    .summary = "A cubin has a row wherever the location in its PTX changes.",
    .explanation =
        "ptxas writes a row only where the line number changes. So code with the line number of "
        "the code before it inherits that file and those callers, and frames with one line number "
        "become one. The line number is right. No ptxas avoids this, so it is a note, with a count "
        "of the instructions whose rows are just what the two faults predict. Any other difference "
        "is wrong-location. On a write or a trap, effect-misplaced reports it too.",
    .needs = Need::kPtx,
    .judge_function = check_merged_rows,
};

}  // namespace plumbline::rules
