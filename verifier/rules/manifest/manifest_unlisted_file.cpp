#include "rules/by_file.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_manifest_unlisted_file(const FunctionSubject& subject, Findings& findings) {
  const Manifest* manifest = subject.manifest;
  if (manifest == nullptr || !manifest->files || subject.function.debug.mode == Mode::kNone) return;
  const size_t before = findings.size();
  report_files(
      subject, [&](const SourcePath& file) { return !manifest->allows_file(file.normal); },
      "is not among the manifest's files", findings);
  for (Finding& finding : std::span(findings).subspan(before)) finding.promise = kFilesPlace;
}

}  // namespace

extern constexpr Rule kManifestUnlistedFile = {
    .id = "manifest-unlisted-file",
    .severity = Severity::kError,
    .summary =
        "Where a manifest has `files`, each location is in one of them or in one of its `sources`.",
    .explanation =
        "It keeps the front end's own modules, or a build machine's temporary files, out of what "
        "users step through. An item is a path's last components, and may be a shell pattern, such "
        "as numba/*. It holds for every function, named in the manifest or not.",
    .judge_function = check_manifest_unlisted_file,
};

}  // namespace plumbline::rules
