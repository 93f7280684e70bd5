#include <algorithm>

#include <fmt/core.h>

#include "readers/ptx/ptx_code.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_parameter_is_constant(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  const auto* code = code_as<PtxCode>(function);
  if (code == nullptr || subject.variables->all.empty()) return;
  const auto first = std::ranges::find_if(function.instructions, [&](const Instruction& one) {
    return one.has_line() && one.chain->frame.line != function.debug.subprogram->line;
  });
  if (first == function.instructions.end()) return;
  for (const Variable* parameter : function.debug.parameters()) {
    const Storage* storage = parameter->storage_at(first->begin);
    if (storage == nullptr) continue;
    // A function with one caller may have been specialised for it, but no kernel is.
    bool is_constant = function.is_kernel && (storage->kind == Storage::Kind::kConstant ||
                                              storage->kind == Storage::Kind::kBareNumber);
    if (storage->kind == Storage::Kind::kRegister) {
      const auto* origin = code->registers().origin(storage->name);
      is_constant = origin != nullptr && ptx::is_number(origin->source) &&
                    code->registers().writes(storage->name).front().at < first->index;
    }
    if (!is_constant) continue;
    findings.push_back(
        {.message = fmt::format("the parameter {} is a constant on entry", describe(*parameter)),
         .variable = parameter});
  }
}

}  // namespace

extern constexpr Rule kParameterIsConstant = {
    .id = "parameter-is-constant",
    .severity = Severity::kError,
    .summary = "In PTX, a parameter's location does not hold a constant at the first statement.",
    .explanation =
        "The debugger then prints that constant, usually 0, whatever was passed. It comes of a "
        "front end that clears a slot before it stores the argument there, and a back end that "
        "follows the first store. A parameter may become a constant later.",
    .needs = Need::kVariables,
    .judge_function = check_parameter_is_constant,
};

}  // namespace plumbline::rules
