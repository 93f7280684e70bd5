#include <algorithm>

#include <fmt/core.h>

#include "model/compare.h"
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

/// nvcc puts the name of a unit's source into the symbols of its static functions.
bool is_of_device_runtime(const Function& function) {
  return function.symbol.starts_with("__nv_static_") &&
         function.symbol.find("_cuda_device_runtime_") != std::string::npos;
}

bool holds_only_device_runtime(const Artifact& artifact) {
  const auto is_other_kernel = [](const Function& function) {
    return function.is_kernel && !is_of_device_runtime(function);
  };
  return std::ranges::any_of(artifact.functions, is_of_device_runtime) &&
         std::ranges::none_of(artifact.functions, is_other_kernel);
}

/// Alone, the runtime is what the user asks about.
bool is_beside_other_code(const ArtifactSubject& subject) {
  return std::ranges::any_of(subject.given, [](const Artifact* other) {
    return !other->functions.empty() && !holds_only_device_runtime(*other);
  });
}

void pass_over_device_runtime(const ArtifactSubject& subject) {
  subject.omissions->push_back(
      {Gap::kToolkitCode, "libcudadevrt", "NVIDIA builds it without debug information"});
}

void check_artifact(const ArtifactSubject& subject, Findings& findings) {
  if (subject.asked_mode == Mode::kNone || subject.functions.empty()) return;
  if (subject.artifact.mode == Mode::kNone) {
    if (holds_only_device_runtime(subject.artifact) && is_beside_other_code(subject)) {
      pass_over_device_runtime(subject);
    } else if (holds_only_callees(subject)) {
      subject.omissions->push_back({subject.asked_mode ? Gap::kModeUnchecked : Gap::kUnitUnlocated,
                                    "the device functions of " + subject.artifact.path,
                                    "they have no debug information"});
    } else {
      findings.push_back(
          {.message = "there is no debug information; if none was wanted, give --mode none"});
    }
    return;
  }
  for (const Function* function : subject.functions) {
    if (!function->is_kernel || !lacks_locations(*function)) continue;
    if (is_of_device_runtime(*function)) {
      pass_over_device_runtime(subject);
    } else {
      findings.push_back(
          {.message = "no code of this kernel has a location", .function = function});
    }
  }
}

/// ptxas writes no row where a line number repeats, even for the first instruction of a function.
bool inherits_its_only_line(const Function& function, const Function& earlier) {
  const Chain* row = function.instructions.empty() ? nullptr : function.instructions.front().chain;
  return row != nullptr && std::ranges::all_of(earlier.instructions, [&](const Instruction& one) {
           return !one.has_line() || same_position(one.chain->frame, row->frame);
         });
}

void check_function(const FunctionSubject& subject, Findings& findings) {
  const Function* earlier = subject.earlier;
  if (subject.asked_mode == Mode::kNone || subject.function.is_kernel || earlier == nullptr ||
      subject.function.debug.mode != Mode::kNone || lacks_locations(*earlier) ||
      inherits_its_only_line(subject.function, *earlier))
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
        "none. NVIDIA's libcudadevrt is a gap instead, and so is a unit of device functions alone "
        "beside one that has debug information.",
    .harm = Harm::kNoLines,
    .judge_artifact = check_artifact,
    .judge_function = check_function,
};

}  // namespace plumbline::rules
