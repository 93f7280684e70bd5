#include <algorithm>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

/// The artifacts whose kernels tell which mode was meant.
std::vector<const Artifact*> witnesses(const ArtifactSubject& subject) {
  std::vector<const Artifact*> modules;
  for (const Artifact* artifact : subject.given) {
    if (artifact->module) modules.push_back(artifact);
  }
  if (modules.empty() && capabilities(subject.artifact).text_lines)
    modules.push_back(&subject.artifact);
  return modules;
}

void check_line_mode_became_debug(const ArtifactSubject& subject, Findings& findings) {
  if (subject.artifact.mode != Mode::kFull || subject.asked_mode == Mode::kFull) return;
  Mode meant = Mode::kNone;
  for (const Artifact* artifact : witnesses(subject)) {
    for (const Function& function : artifact->functions) {
      if (function.is_kernel) meant = std::max(meant, function.debug.mode);
    }
  }
  if (meant != Mode::kLine) return;
  findings.push_back({.message = "this is a debug build, though the kernels ask only for lines"});
}

}  // namespace

extern constexpr Rule kLineModeBecameDebug = {
    .id = "line-mode-became-debug",
    .severity = Severity::kError,
    .summary = "A build whose kernels ask for lines alone has not become a debug build.",
    .explanation =
        "One FullDebug module among those that libNVVM links is enough to put `debug` on the "
        "target of the PTX, and ptxas then optimises nothing. The kernels of the LLVM IR say what "
        "was asked for; without IR, a kernel that has no DIE in PTX with `debug`. A cubin that is "
        "linked from units of both modes is fine.",
    .family = "mode",
    .judge_artifact = check_line_mode_became_debug,
};

}  // namespace plumbline::rules
