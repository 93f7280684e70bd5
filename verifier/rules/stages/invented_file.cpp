#include <fmt/core.h>

#include "rules/by_file.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_invented_file(const FunctionSubject& subject, Findings& findings) {
  report_files(
      subject, [&](const SourcePath& file) { return !subject.legal_chains->names_file(file); },
      fmt::format("is not a file of this kernel in the {}", subject.legal_chains->earlier_noun()),
      findings);
}

}  // namespace

extern constexpr Rule kInventedFile = {
    .id = "invented-file",
    .severity = Severity::kError,
    .summary = "A stage names only files that the earlier stage names.",
    .explanation =
        "Code that is charged to another file is out of reach of breakpoints, and profiles blame "
        "the wrong place. Where a location's file differs from its subprogram's, either is "
        "accepted, as assemblers use both. If the files are real ones, check that both stages are "
        "of one build.",
    .needs = Need::kEarlierStage,
    .is_about_positions = true,
    .harm = Harm::kFalseFile,
    .judge_function = check_invented_file,
};

}  // namespace plumbline::rules
