#include "rules/by_file.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_generated_file(const FunctionSubject& subject, Findings& findings) {
  if (!capabilities(subject.function).optimised || subject.function.debug.mode == Mode::kNone)
    return;
  report_files(subject, is_generated, "is a generated file", findings);
}

}  // namespace

extern constexpr Rule kGeneratedFile = {
    .id = "generated-file",
    .severity = Severity::kError,
    .summary = "No row of PTX or a cubin is in a file that a tool made up.",
    .explanation =
        "The files tile-ir-<hex>, <unknown> and - exist on no disk, so no breakpoint in the real "
        "source can reach their code. This needs no bytecode to see. The usual cause is a tileiras "
        "that loads the libnvvm of another release; `plumbline toolchain fingerprint` shows which "
        "it loads. A file that is listed in the cubin but named by no row does not count.",
    .is_about_positions = true,
    .harm = Harm::kAllLinesFalse,
    .judge_function = check_generated_file,
};

}  // namespace plumbline::rules
