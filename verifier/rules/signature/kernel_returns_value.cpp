#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_kernel_returns_value(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!function.is_kernel) return;
  if (function.debug.signature && !function.debug.signature->return_type.empty()) {
    findings.push_back({.message = fmt::format("the kernel is declared to return {}",
                                               function.debug.signature->return_type)});
  } else if (function.code->returns_value()) {
    findings.push_back({.message = "the kernel's code returns a value"});
  }
}

}  // namespace

extern constexpr Rule kKernelReturnsValue = {
    .id = "kernel-returns-value",
    .severity = Severity::kError,
    .summary = "A kernel returns void, in its code and in its debug type.",
    .explanation =
        "The first entry of a subroutine type is the return type, and null means void. A front end "
        "that leaves it out makes the first parameter the return type, and a debugger shows a "
        "signature that is off by one. Other functions may return anything.",
    .family = "signature",
    .judge_function = check_kernel_returns_value,
};

}  // namespace plumbline::rules
