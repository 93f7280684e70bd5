#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

constexpr uint32_t kDebugVersion = 3;

void check_debug_version_flag(const ArtifactSubject& subject, Findings& findings) {
  const std::optional<ModuleMetadata>& module = subject.artifact.module;
  if (!module || !module->has_debug_nodes || module->debug_version == kDebugVersion) return;
  findings.push_back(
      {.message = module->debug_version
                      ? fmt::format("\"Debug Info Version\" is {}, not 3", *module->debug_version)
                      : "the module flag \"Debug Info Version\" is missing"});
}

}  // namespace

extern constexpr Rule kDebugVersionFlag = {
    .id = "debug-version-flag",
    .severity = Severity::kError,
    .summary =
        "LLVM IR with debug information has the module flag \"Debug Info Version\", and it is 3.",
    .explanation =
        "Without the flag, or with another number, LLVM and libNVVM strip all debug information "
        "and say nothing, so the PTX has no .loc. A module that has no debug information needs no "
        "flag.",
    .judge_artifact = check_debug_version_flag,
};

}  // namespace plumbline::rules
