#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_wrong_mode(const ArtifactSubject& subject, Findings& findings) {
  if (!subject.asked_mode || !capabilities(subject.artifact).own_mode) return;
  const auto judge_mode = [&](Mode mode, const Function* function) {
    if (mode == Mode::kNone || mode == subject.asked_mode) return false;
    findings.push_back({.message = fmt::format("the mode is {}, but {} was asked for",
                                               to_string(mode), to_string(*subject.asked_mode)),
                        .function = function});
    return true;
  };
  if (judge_mode(subject.artifact.mode, nullptr)) return;
  // A linked cubin may mix modes.
  for (const Function* function : subject.functions) {
    if (function->is_kernel) judge_mode(function->debug.mode, function);
  }
}

}  // namespace

extern constexpr Rule kWrongMode = {
    .id = "wrong-mode",
    .severity = Severity::kError,
    .summary = "LLVM IR, PTX and cubins are in the mode that --mode or the manifest asks for.",
    .explanation =
        "A line-mode build that turns into a debug build runs unoptimised, and a debug build that "
        "has only lines cannot be stepped through. Full mode is a FullDebug unit in LLVM IR, "
        "`debug` on the target of PTX, and DIEs in a cubin. Bytecode has no mode of its own; the "
        "assembler's flags choose it.",
    .family = "mode",
    .judge_artifact = check_wrong_mode,
};

}  // namespace plumbline::rules
