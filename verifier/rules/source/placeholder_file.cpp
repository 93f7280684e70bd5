#include "rules/by_file.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_placeholder_file(const FunctionSubject& subject, Findings& findings) {
  const bool is_told_elsewhere = capabilities(subject.function).optimised;
  const auto objects = [&](const SourcePath& file) {
    return is_placeholder(file.text) && !(is_told_elsewhere && is_generated(file));
  };
  report_files(subject, objects, "is a placeholder, not a file", findings);
}

}  // namespace

extern constexpr Rule kPlaceholderFile = {
    .id = "placeholder-file",
    .severity = Severity::kWarning,
    .summary = "No location is in a placeholder for a file.",
    .explanation =
        "NVRTC calls a program without a name default_program, and Python calls text that it was "
        "handed <string> or <stdin>. No debugger or profiler can open these, and Plumbline cannot "
        "check their lines. Write the source to a file, and give the compiler its path.",
    .needs = Need::kSources,
    .judge_function = check_placeholder_file,
};

}  // namespace plumbline::rules
