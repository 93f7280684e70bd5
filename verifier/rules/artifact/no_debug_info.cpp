#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

bool lacks_locations(const Function& function) {
  const auto does_something = [](const Instruction& instruction) {
    return !instruction.is_terminator();
  };
  const auto has_location = [&](const Instruction& instruction) {
    return does_something(instruction) && is_located(function, instruction);
  };
  return function.debug.mode == Mode::kNone ||
         (std::ranges::any_of(function.instructions, does_something) &&
          std::ranges::none_of(function.instructions, has_location));
}

/// A front end may compile its own routines apart, without locations.
bool holds_only_callees(const ArtifactSubject& subject) {
  const Artifact& artifact = subject.artifact;
  return capabilities(artifact).calls &&
         std::ranges::none_of(subject.functions, &Function::is_kernel) &&
         std::ranges::any_of(subject.given, [&](const Artifact* other) {
           return other->stage == artifact.stage && other->mode != Mode::kNone;
         });
}

void check_artifact(const ArtifactSubject& subject, Findings& findings) {
  if (subject.asked_mode == Mode::kNone || subject.functions.empty()) return;
  if (subject.artifact.mode == Mode::kNone) {
    if (holds_only_callees(subject)) return;
    findings.push_back(
        {.message = "there is no debug information; if none was wanted, give --mode none"});
    return;
  }
  for (const Function* function : subject.functions) {
    if (function->is_kernel && lacks_locations(*function)) {
      findings.push_back(
          {.message = "no code of this kernel has a location", .function = function});
    }
  }
}

void check_function(const FunctionSubject& subject, Findings& findings) {
  const Function* earlier = subject.earlier;
  if (subject.asked_mode == Mode::kNone || subject.function.is_kernel || earlier == nullptr ||
      subject.function.debug.mode != Mode::kNone || lacks_locations(*earlier))
    return;
  findings.push_back(
      {.message = fmt::format("the function has none of the locations that it had in the {}",
                              noun_of(earlier->stage))});
}

}  // namespace

extern constexpr Rule kNoDebugInfo = {
    .id = "no-debug-info",
    .severity = Severity::kError,
    .summary = "Every kernel has debug information, unless the mode asked for is none.",
    .explanation =
        "Without locations no other rule can object, so a build that lost its flag would pass. A "
        "kernel needs a location on some operation other than a terminator, if it has any; in a "
        "cubin, a line row. Another function needs one only if it had one at the stage before. A "
        "library gets one finding for all its images. Build with --lineinfo or -g, or give --mode "
        "none.",
    .judge_artifact = check_artifact,
    .judge_function = check_function,
};

}  // namespace plumbline::rules
