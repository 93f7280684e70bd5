#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

void check_too_few_parameters(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!function.is_kernel || subject.variables->has_earlier ||
      !function.debug.unit->is_of_cpp_compiler())
    return;
  const size_t count = function.code->parameter_count().value_or(0);
  const size_t described = function.debug.parameters().size();
  if (described == 0 || described >= count) return;
  findings.push_back({.message = fmt::format("the kernel's code has {}, and variables describe {}",
                                             counted(count, "parameter"), described)});
}

}  // namespace

extern constexpr Rule kTooFewParameters = {
    .id = "too-few-parameters",
    .severity = Severity::kWarning,
    .summary = "A kernel of C++ has a variable for each parameter of its LLVM IR or PTX.",
    .explanation =
        "The debugger does not know the one that is left out. A compiler may add a parameter, or "
        "leave an unnamed one undescribed, and the counts do not tell, so this is a warning. A "
        "kernel that describes none is parameter-undescribed.",
    .needs = Need::kVariables,
    .judge_function = check_too_few_parameters,
};

}  // namespace plumbline::rules
