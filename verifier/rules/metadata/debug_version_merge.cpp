#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_debug_version_merge(const ArtifactSubject& subject, Findings& findings) {
  const std::optional<ModuleMetadata>& module = subject.artifact.module;
  if (!module || !module->is_for_nvvm || !module->merges_otherwise()) return;
  findings.push_back(
      {.message = fmt::format("\"Debug Info Version\" has merge behaviour {}, not 1 (Error)",
                              module->debug_version_merge)});
}

}  // namespace

extern constexpr Rule kDebugVersionMerge = {
    .id = "debug-version-merge",
    .severity = Severity::kWarning,
    .summary = "In a module for NVVM, \"Debug Info Version\" merges as Error.",
    .explanation =
        "The NVVM IR specification asks for behaviour 1, Error, which is what nvcc writes. With 2, "
        "Warning, which numba-cuda writes, the module compiles alone, but cannot be linked with "
        "nvcc's by LTO. LLVM's own back end takes either, so the IR of clang and Triton is not "
        "held to this.",
    .family = "version",
    .judge_artifact = check_debug_version_merge,
};

}  // namespace plumbline::rules
