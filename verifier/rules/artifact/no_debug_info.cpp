#include <algorithm>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

bool lacks_locations(const Function& function) {
  const auto does_something = [](const Site& site) { return !site.is_terminator; };
  const auto is_located = [&](const Site& site) {
    return does_something(site) && site.chain != nullptr;
  };
  return function.mode == Mode::kNone || (std::ranges::any_of(function.sites, does_something) &&
                                          std::ranges::none_of(function.sites, is_located));
}

void check(const ArtifactSubject& subject, Findings& findings) {
  if (subject.asked_mode == Mode::kNone || subject.functions.empty()) return;
  if (subject.artifact.mode == Mode::kNone) {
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

}  // namespace

extern constexpr Rule kNoDebugInfo = {
    .id = "no-debug-info",
    .severity = Severity::kError,
    .summary = "Every kernel has debug information, unless the mode asked for is none.",
    .explanation =
        "Without locations no other rule can object, so a build that lost its flag would pass. A "
        "bytecode kernel needs a location on some operation other than a terminator, if it has "
        "any; a cubin's kernel needs a line row. Routines that the assembler adds need none. Build "
        "with --lineinfo or -g, or give --mode none.",
    .judge_artifact = check,
};

}  // namespace plumbline::rules
