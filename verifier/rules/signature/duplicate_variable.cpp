#include <map>
#include <utility>

#include <fmt/core.h>

#include "rules/rule.h"
#include "source/masking.h"

namespace plumbline::rules {
namespace {

bool may_be_a_pack(const Variable& first, const Variable& second) {
  const SourcePath* file = first.owner->file;
  return first.argument != 0 && second.argument != 0 &&
         (file == nullptr || language_of(file->normal) != Language::kPython);
}

void check_duplicate_variable(const FunctionSubject& subject, Findings& findings) {
  std::map<std::pair<std::optional<uint32_t>, std::string_view>, const Variable*> by_name;
  std::map<std::pair<std::optional<uint32_t>, uint32_t>, const Variable*> by_number;
  const DebugGraph& debug = subject.function.debug;
  const bool has_values = debug.unit == nullptr || !debug.unit->has_locals_of_lowering();
  for (const Variable& variable : debug.variables) {
    if (variable.argument == 0 && !has_values) continue;
    const Variable* named =
        by_name.try_emplace({variable.scope, variable.name}, &variable).first->second;
    if (named != &variable && !variable.name.empty() && !may_be_a_pack(*named, variable)) {
      findings.push_back({.message = fmt::format("\"{}\" is declared twice in one scope of {}",
                                                 variable.name, variable.owner->name),
                          .variable = &variable});
    }
    if (variable.argument == 0) continue;
    const Variable* numbered =
        by_number.try_emplace({variable.scope, variable.argument}, &variable).first->second;
    if (numbered == &variable) continue;
    findings.push_back(
        {.message = fmt::format(R"("{}" and "{}" are both parameter {} of {})", numbered->name,
                                variable.name, variable.argument, variable.owner->name)});
  }
}

}  // namespace

extern constexpr Rule kDuplicateVariable = {
    .id = "duplicate-variable",
    .severity = Severity::kError,
    .summary = "Within a scope, no two variables have one name or one argument number.",
    .explanation =
        "A debugger shows both, or finds the one that has no value. A parameter that is declared "
        "again as a local is the usual cause. A variable may hide one of an outer scope, "
        "parameters may lack names, and those of a C++ pack share theirs.",
    .judge_function = check_duplicate_variable,
};

}  // namespace plumbline::rules
