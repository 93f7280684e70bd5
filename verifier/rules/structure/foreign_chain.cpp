#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_foreign_chain(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (function.debug.mode == Mode::kNone || function.debug.has_bare_rows) return;
  for (const Instruction& instruction : function.instructions) {
    if (instruction.chain == nullptr) continue;
    const Subprogram* owner = outermost(*instruction.chain).subprogram;
    std::string message;
    if (instruction.has_unknown_caller()) {
      message = "the chain ends in an unknown caller";
    } else if (function.debug.subprogram != nullptr && owner != nullptr &&
               owner != function.debug.subprogram) {
      message = fmt::format("the chain ends in {}, not in this function",
                            owner->linkage_name.empty() ? owner->name : owner->linkage_name);
    } else {
      continue;
    }
    findings.push_back({.message = std::move(message),
                        .actual = *instruction.chain,
                        .instructions = {&instruction}});
  }
}

}  // namespace

extern constexpr Rule kForeignChain = {
    .id = "foreign-chain",
    .severity = Severity::kError,
    .summary = "Every chain ends in the function that holds the code.",
    .explanation =
        "A chain that ends elsewhere has lost its callers, or has callee and caller swapped, and a "
        "debugger shows a helper that nobody called. tileiras refuses most such bytecode, but "
        "accepts a helper's location under an unknown caller; this rule does not. Subprograms are "
        "compared by name, linkage name, file and line.",
    .harm = Harm::kForeignChain,
    .judge_function = check_foreign_chain,
};

}  // namespace plumbline::rules
