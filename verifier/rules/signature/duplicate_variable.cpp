#include <algorithm>
#include <tuple>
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

/// For each variable, the first of its scope that has the same key; perhaps itself.
template <typename KeyOf>
std::vector<const Variable*> first_alike(std::span<const Variable> variables, const KeyOf& key_of) {
  std::vector<std::tuple<uint32_t, decltype(key_of(variables[0])), size_t>> keys;
  keys.reserve(variables.size());
  for (const Variable& one : variables)
    keys.emplace_back(one.scope.value_or(UINT32_MAX), key_of(one), keys.size());
  std::ranges::stable_sort(keys);  // They are nearly in order, which a quicksort takes badly.
  std::vector<const Variable*> firsts(variables.size());
  for (size_t at = 0, first = 0; at < keys.size(); ++at) {
    const auto& [scope, key, index] = keys[at];
    if (scope != std::get<0>(keys[first]) || key != std::get<1>(keys[first])) first = at;
    firsts[index] = &variables[std::get<2>(keys[first])];
  }
  return firsts;
}

void check_duplicate_variable(const FunctionSubject& subject, Findings& findings) {
  const DebugGraph& debug = subject.function.debug;
  const bool has_values = debug.unit == nullptr || !debug.unit->has_locals_of_lowering();
  const auto namesakes = first_alike(debug.variables, [](const Variable& one) {
    return std::pair(one.name.size(), std::string_view(one.name));
  });
  // DIEs have their numbers by their order.
  const auto numbered =
      debug.has_bare_rows
          ? std::vector<const Variable*>()
          : first_alike(debug.variables, [](const Variable& one) { return one.argument; });
  for (size_t index = 0; index < debug.variables.size(); ++index) {
    const Variable& variable = debug.variables[index];
    if (variable.argument == 0 && !has_values) continue;
    if (namesakes[index] != &variable && !variable.name.empty() &&
        !may_be_a_pack(*namesakes[index], variable)) {
      findings.push_back({.message = fmt::format("\"{}\" is declared twice in one scope of {}",
                                                 variable.name, variable.owner->name),
                          .variable = &variable});
    }
    if (variable.argument == 0 || numbered.empty() || numbered[index] == &variable) continue;
    findings.push_back({.message = fmt::format(R"("{}" and "{}" are both parameter {} of {})",
                                               numbered[index]->name, variable.name,
                                               variable.argument, variable.owner->name)});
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
