#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

void compare_with_parameters(const Signature& signature, const FunctionSubject& subject,
                             Findings& findings) {
  const Function& function = subject.function;
  // With a type in the place of void, no place can be trusted; kernel-returns-value says so.
  if (function.is_kernel && !signature.return_type.empty()) return;
  const std::vector<std::string>& types = signature.parameter_types;
  const std::vector<const Variable*> parameters = function.debug.parameters();
  if (types.empty() && !parameters.empty()) {
    subject.omissions->push_back(
        {Gap::kTypeNotDeclared, "the types of parameters", "the function's debug type lists none"});
    return;
  }
  const size_t hidden = function.debug.unit->hidden_parameters();
  if (function.is_kernel && parameters.size() + hidden < types.size()) {
    findings.push_back(
        {.message = fmt::format("the debug type has {}, but variables describe {}",
                                counted(types.size(), "parameter"), parameters.size())});
  }
  for (const Variable* parameter : parameters) {
    const bool is_declared = parameter->argument <= types.size();
    if (is_declared && types[parameter->argument - 1] == plain_name(parameter->type)) continue;
    findings.push_back(
        {.message = fmt::format("parameter {}, \"{}\", is {}, but the debug type has {} there",
                                parameter->argument, parameter->name, plain_name(parameter->type),
                                is_declared ? types[parameter->argument - 1] : "nothing")});
  }
}

void check_parameter_mismatch(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!capabilities(function).function_types || function.debug.mode != Mode::kFull) return;
  if (const std::optional<Signature>& signature = function.debug.signature)
    compare_with_parameters(*signature, subject, findings);
}

}  // namespace

extern constexpr Rule kParameterMismatch = {
    .id = "parameter-mismatch",
    .severity = Severity::kError,
    .summary = "In full-mode LLVM IR, a function's debug type agrees with its parameters.",
    .explanation =
        "Each variable with an argument number needs the type that stands at that place, and a "
        "kernel needs a variable for each type. Otherwise a debugger reads an argument as "
        "another's type, or leaves it out. The code's own arguments are not counted: one array may "
        "be passed as seven. A type that lists no parameter at all contradicts none.",
    .judge_function = check_parameter_mismatch,
};

}  // namespace plumbline::rules
