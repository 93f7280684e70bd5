#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_unlocated_function(const FunctionSubject& subject, Findings& findings) {
  if (capabilities(subject.function).optimised || subject.function.debug.subprogram != nullptr)
    return;
  for (const Instruction& instruction : subject.function.instructions) {
    if (instruction.chain == nullptr || instruction.has_unknown_caller()) continue;
    findings.push_back({.message = "the function has no location, but its operations do",
                        .actual = *instruction.chain,
                        .instructions = {&instruction}});
    return;
  }
}

}  // namespace

extern constexpr Rule kUnlocatedFunction = {
    .id = "unlocated-function",
    .severity = Severity::kError,
    .summary = "A function of bytecode or LLVM IR whose operations have locations has one itself.",
    .explanation =
        "Without it the function has no subprogram for them to belong to, and tileiras refuses the "
        "file, while LLVM drops them. NVIDIA's C++ writer turns a location that has no scope into "
        "the unknown one, which "
        "is the usual cause.",
    .judge_function = check_unlocated_function,
};

}  // namespace plumbline::rules
