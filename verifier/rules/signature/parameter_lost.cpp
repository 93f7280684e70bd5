#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_parameter_lost(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!capabilities(function).variables) return;
  const std::vector<const Variable*> kept = function.debug.parameters();
  for (const Variable* parameter : subject.earlier->debug.parameters()) {
    const auto is_it = [&](const Variable* other) { return other->name == parameter->name; };
    if (parameter->name.empty() || std::ranges::any_of(kept, is_it)) continue;
    findings.push_back({.message = fmt::format("the parameter \"{}\" of the {} is gone",
                                               parameter->name, noun_of(subject.earlier->stage))});
  }
}

}  // namespace

extern constexpr Rule kParameterLost = {
    .id = "parameter-lost",
    .severity = Severity::kError,
    .summary = "In full mode, each parameter survives to the next stage.",
    .explanation =
        "A parameter without a DIE is missing from every backtrace, and the debugger says that "
        "there is no such symbol. libNVVM drops one whose only description is in a block that does "
        "not always run. Locals may be optimised away, and line mode has no variables.",
    .needs = Need::kEarlierStage,
    .judge_function = check_parameter_lost,
};

}  // namespace plumbline::rules
