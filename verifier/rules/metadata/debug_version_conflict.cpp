#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_debug_version_conflict(const ArtifactSubject& subject, Findings& findings) {
  const std::optional<ModuleMetadata>& module = subject.artifact.module;
  if (!module || !module->merges_otherwise()) return;
  const auto other = std::ranges::find_if(subject.given, [](const Artifact* artifact) {
    return artifact->module && artifact->module->debug_version_merge == kMergeAsError;
  });
  const bool is_asked = subject.manifest != nullptr && subject.manifest->merges_as_error;
  if (!is_asked && (!module->is_for_nvvm || other == subject.given.end())) return;
  findings.push_back({.message = fmt::format(
                          "\"Debug Info Version\" has merge behaviour {}, but {} has 1 (Error)",
                          module->debug_version_merge, is_asked ? "the manifest" : (*other)->path),
                      .promise = is_asked ? kMergePlace : ""});
}

}  // namespace

extern constexpr Rule kDebugVersionConflict = {
    .id = "debug-version-conflict",
    .severity = Severity::kError,
    .summary =
        "\"Debug Info Version\" merges as Error where another module, or the manifest, says so.",
    .explanation =
        "Modules whose flags have different behaviours cannot be linked: LTO fails with \"IDs have "
        "conflicting behaviors\", and no cubin is made. Give the modules that will be linked in "
        "one check, or set \"debug_version_merge\": \"error\" in the manifest. Modules that all "
        "say Warning link with each other.",
    .family = "version",
    .judge_artifact = check_debug_version_conflict,
};

}  // namespace plumbline::rules
