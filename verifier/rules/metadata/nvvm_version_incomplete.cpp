#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

void check_nvvm_version_incomplete(const ArtifactSubject& subject, Findings& findings) {
  const std::optional<ModuleMetadata>& module = subject.artifact.module;
  if (!module || !module->is_for_nvvm) return;
  const std::vector<size_t>& lengths = module->nvvm_version_lengths;
  const auto odd =
      std::ranges::find_if(lengths, [](size_t length) { return length != 2 && length != 4; });
  // A linked module has the node of each input, and some may have had no debug information.
  if (odd == lengths.end() && (!module->has_debug_nodes || contains(lengths, 4U))) return;
  findings.push_back({.message = fmt::format("!nvvmir.version has {}, not {}",
                                             counted(odd != lengths.end() ? *odd : 2, "number"),
                                             module->has_debug_nodes ? 4 : 2)});
}

}  // namespace

extern constexpr Rule kNvvmVersionIncomplete = {
    .id = "nvvm-version-incomplete",
    .severity = Severity::kError,
    .summary = "!nvvmir.version has two numbers, or four in a module with debug information.",
    .explanation =
        "They are the IR's major and minor version, then those of the debug metadata. Without the "
        "second pair libNVVM cannot tell whether it reads the metadata as it was meant. Modules "
        "for LLVM's own back end, which may inherit the node from libdevice, are not held to this.",
    .judge_artifact = check_nvvm_version_incomplete,
};

}  // namespace plumbline::rules
