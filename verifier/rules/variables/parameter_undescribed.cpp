#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"
#include "source/tokens.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// The plain parameters of the `def`. Empty if that is not found.
std::vector<std::string_view> parameters_in_source(const FunctionSubject& subject) {
  const Subprogram& own = *subject.function.debug.subprogram;
  const SourceFile* file =
      own.file != nullptr ? subject.source_finder->find(own.file->normal) : nullptr;
  std::vector<std::string_view> names;
  if (file == nullptr) return names;
  const std::vector<const SourceFunction*> holders = file->functions_holding(own.line);
  if (holders.empty() || holders.back()->name != plain_function_name(own.name)) return names;
  const auto [first, last] = file->statement_at(holders.back()->keyword);
  int depth = 0;
  std::string_view before;
  for (const Token& token : tokens_of(file->code_of(first, last), false)) {
    if (depth == 1 && token.is_word() && (before == "(" || before == ","))
      names.push_back(token.text);
    depth += token.bracket_step();
    if (token.text == ")" && depth == 0) break;
    before = token.text;
  }
  return names;
}

void check_parameter_undescribed(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (subject.variables->has_earlier) return;
  const std::vector<const Variable*> described = function.debug.parameters();
  const Unit& unit = *function.debug.unit;
  const size_t count = function.code->parameter_count().value_or(0);
  // Any other parameter of the source is then a constant, which the code does not take.
  if (count != 0 && described.size() >= count) return;
  // Triton drops a parameter that it has specialised the kernel for.
  if (is_compiled_from_python(function) && !unit.has_locals_of_lowering()) {
    const std::vector<std::string_view> names = parameters_in_source(subject);
    for (const std::string_view name : names) {
      if (std::ranges::count(described, name, &Variable::name) == 0)
        findings.push_back(
            {.message = fmt::format("no variable describes the parameter \"{}\"", name)});
    }
    if (!names.empty()) return;
  }
  if (function.is_kernel && described.empty() && count > unit.hidden_parameters()) {
    findings.push_back(
        {.message = fmt::format("the kernel's code has {}, and no variable describes one",
                                counted(count, "parameter"))});
  }
}

}  // namespace

extern constexpr Rule kParameterUndescribed = {
    .id = "parameter-undescribed",
    .severity = Severity::kError,
    .summary = "In full mode, each parameter is described.",
    .explanation =
        "A parameter without a variable is missing from every backtrace. A Python function is held "
        "to its `def`, if the source is found and the code takes more than is described. Any other "
        "kernel with parameters in its LLVM IR or "
        "PTX describes at least one, since an array may be passed as seven; for C++ see also "
        "too-few-parameters. With the stage before, parameter-lost knows, and this rule is silent.",
    .needs = Need::kVariables,
    .judge_function = check_parameter_undescribed,
};

}  // namespace plumbline::rules
