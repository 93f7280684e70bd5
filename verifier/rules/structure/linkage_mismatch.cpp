#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_linkage_mismatch(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!capabilities(function).operations || function.debug.location == nullptr ||
      function.debug.subprogram->linkage_name == function.symbol)
    return;
  findings.push_back(
      {.message = fmt::format("the subprogram's linkage name is \"{}\", not the symbol",
                              function.debug.subprogram->linkage_name),
       .actual = *function.debug.location});
}

}  // namespace

extern constexpr Rule kLinkageMismatch = {
    .id = "linkage-mismatch",
    .severity = Severity::kError,
    .summary = "The linkage name of a bytecode function's subprogram is the function's symbol.",
    .explanation =
        "tileiras refuses the file otherwise. The subprogram's plain name is free, so a mangled "
        "symbol with a short source name is fine.",
    .harm = Harm::kOtherLinkageName,
    .judge_function = check_linkage_mismatch,
};

}  // namespace plumbline::rules
