#include "rules/by_file.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_escaped_file_name(const FunctionSubject& subject, Findings& findings) {
  if (!capabilities(subject.function).addresses || subject.function.debug.mode == Mode::kNone)
    return;
  report_files(subject, &SourcePath::is_escaped,
               "has escapes in place of the path's own characters", findings);
}

}  // namespace

extern constexpr Rule kEscapedFileName = {
    .id = "escaped-file-name",
    .severity = Severity::kWarning,
    .summary = "A cubin spells each path as the file system does.",
    .explanation =
        "PTX writes a path's non-ASCII bytes and backslashes as escapes, and ptxas copies those "
        "into the cubin undecoded. A tool that opens the path as written finds no file. The other "
        "rules compare the decoded path, so the lines are still checked. To avoid it, build in a "
        "folder whose path is plain ASCII; spaces are fine.",
    .judge_function = check_escaped_file_name,
};

}  // namespace plumbline::rules
