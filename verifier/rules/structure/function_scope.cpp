#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_function_scope(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  const bool is_call = function.debug.location_form == LocationForm::kCallSite;
  if (!is_call && function.debug.location_form != LocationForm::kInLexicalBlock) return;
  findings.push_back({.message = is_call ? "the function's own location is a call site"
                                         : "the function's own location is in a lexical block"});
  if (function.debug.location != nullptr) findings.back().actual = *function.debug.location;
}

}  // namespace

extern constexpr Rule kFunctionScope = {
    .id = "function-scope",
    .severity = Severity::kError,
    .summary = "A bytecode function's own location lies directly in a subprogram.",
    .explanation =
        "It may be unknown, but it may not be a call site, nor lie in a lexical block; tileiras "
        "refuses such a file. The operations inside may use both.",
    .judge_function = check_function_scope,
};

}  // namespace plumbline::rules
