#include <algorithm>

#include <fmt/core.h>

#include "model/availability.h"
#include "rules/rule.h"
#include "source/tokens.h"

namespace plumbline::rules {
namespace {

/// Whether the source names it only to declare it, with no value.
bool is_never_set(const Variable& variable, SourceFinder& sources) {
  const SourceFile* file = variable.file != nullptr ? sources.find(variable.file->normal) : nullptr;
  if (file == nullptr || variable.argument != 0) return false;
  const std::vector<const SourceFunction*> holders = file->functions_holding(variable.line);
  const std::vector<Token> tokens = tokens_of(file->code_of(variable.line, variable.line), false);
  const auto ends_declarator = [&](const Token& one, const Token& next) {
    return one.text == variable.name && (next.text == ";" || next.text == "," || next.text == "[");
  };
  return !holders.empty() && std::ranges::adjacent_find(tokens, ends_declarator) != tokens.end() &&
         !file->has_word(variable.name, variable.line + 1, holders.back()->last);
}

void check_variable_without_location(const FunctionSubject& subject, Findings& findings) {
  if (subject.variables->has_earlier || subject.variables->is_optimised) return;
  for (const Variable* variable : subject.variables->all) {
    if (!variable->locations.empty() || variable->name.empty() || variable->is_static ||
        variable->type == nullptr || variable->type->data_bits == 0 ||
        !has_code_in_scope(subject.function, *variable) ||
        is_never_set(*variable, *subject.source_finder))
      continue;
    findings.push_back(
        {.message = fmt::format("{} has no location", describe(*variable)), .variable = variable});
  }
}

}  // namespace

extern constexpr Rule kVariableWithoutLocation = {
    .id = "variable-without-location",
    .severity = Severity::kWarning,
    .summary = "In full mode, a local has a location.",
    .explanation =
        "The debugger knows its name, and says that it is optimized out on every line. That is "
        "right for one that is never given a value. Such a one passes if the source shows it, but "
        "a DIE does not tell, so this is a warning. With the stage before, variable-lost knows, "
        "and this rule is silent. An empty struct needs no location.",
    .needs = Need::kVariables,
    .judge_function = check_variable_without_location,
};

}  // namespace plumbline::rules
