#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

void check_return_placeholder_left(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!capabilities(function).function_types || function.debug.mode != Mode::kFull ||
      !function.is_kernel || function.code->returns_value())
    return;
  const Signature signature = function.debug.signature.value_or(Signature());
  const size_t parameters = function.debug.parameters().size();
  if (signature.return_type.empty() || signature.parameter_types.size() != parameters) return;
  findings.push_back(
      {.message = fmt::format("the debug type has {} before the types of the kernel's {}",
                              signature.return_type, counted(parameters, "parameter"))});
}

}  // namespace

extern constexpr Rule kReturnPlaceholderLeft = {
    .id = "return-placeholder-left",
    .severity = Severity::kError,
    .summary = "The debug type of a kernel has no type left over from its return slot.",
    .explanation =
        "numba-cuda compiles a kernel as a function that returns through a pointer, then removes "
        "that argument. If its type stays, the kernel has one more type than it has parameters. "
        "That tells this fault from a missing null, where the counts agree; kernel-returns-value "
        "reports both. It shows in full-mode LLVM IR.",
    .family = "signature",
    .judge_function = check_return_placeholder_left,
};

}  // namespace plumbline::rules
