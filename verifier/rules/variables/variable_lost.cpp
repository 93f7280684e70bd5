#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "model/availability.h"
#include "readers/ptx/ptx_code.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

/// Says whether the code that gives a variable its value has reached the later stage.
class SurvivingCode {
 public:
  SurvivingCode(const Function& earlier, const Function& later) : earlier_(earlier) {
    for (const Chain* chain : distinct_chains(later)) lines_.insert(chain->frame.line);
  }

  bool sets(const Variable& variable) const {
    return (variable.is_static || has_code_in_scope(earlier_, variable)) &&
           std::ranges::any_of(variable.locations, [&](const Location& location) {
             if (!location.storage.is_understood()) return false;
             if (!variable.has_list) return variable.is_static || lines_.contains(variable.line);
             const uint64_t next = instructions_before(earlier_, location.range.begin);
             return next < earlier_.instructions.size() && earlier_.instructions[next].has_line() &&
                    lines_.contains(earlier_.instructions[next].chain->frame.line);
           });
  }

 private:
  const Function& earlier_;
  std::set<uint32_t> lines_;
};

/// libNVVM may optimise what the LLVM IR calls unoptimised, and its PTX does not say so. But only
/// an optimiser takes a struct off the stack.
bool has_lost_slots(const Function& earlier, const Function& later) {
  const auto* code = code_as<PtxCode>(later);
  if (code == nullptr) return false;
  uint64_t stack = 0;
  for (const ptx::Declaration& one : code->function().declarations)
    stack += one.space == ptx::Space::kLocal ? one.size() : 0;
  uint64_t needed = 0;
  for (const Variable& variable : earlier.debug.variables) {
    const DebugType* type = stripped(variable.type);
    const Storage* slot = variable.has_list ? nullptr : variable.storage_at(earlier.begin);
    if (slot != nullptr && slot->kind == Storage::Kind::kFrame && type != nullptr &&
        !type->members.empty())
      needed += slot->capacity.value_or(0);
  }
  return stack < needed;
}

void check_variable_lost(const FunctionSubject& subject, Findings& findings) {
  if (subject.variables->pairs.empty()) return;
  // ptxas keeps every variable, but the back end before it drops dead code.
  const bool is_from_ir = !subject.earlier->debug.has_bare_rows;
  if (is_from_ir && (subject.earlier->debug.unit->is_optimised ||
                     has_lost_slots(*subject.earlier, subject.function))) {
    return subject.omissions->push_back(
        {Gap::kVariablesOptimised, "whether each variable survives", "the code is optimised"});
  }
  std::optional<SurvivingCode> surviving;
  for (const auto [earlier, later] : subject.variables->pairs) {
    if (earlier == nullptr ||
        (later != nullptr && (!later->locations.empty() || earlier->locations.empty())))
      continue;
    // parameter-lost has these, but for one of a pack.
    if (earlier->argument != 0 && !earlier->call && !earlier->name.empty() &&
        std::ranges::count(subject.function.debug.parameters(), earlier->name, &Variable::name) ==
            0)
      continue;
    if (is_from_ir) {
      if (!surviving) surviving.emplace(*subject.earlier, subject.function);
      if (earlier->name.empty() || earlier->type == nullptr || earlier->type->data_bits == 0 ||
          !surviving->sets(*earlier))
        continue;
    }
    findings.push_back(
        {.message = fmt::format(
             fmt::runtime(later == nullptr ? "the variable {} of the {} is gone"
                                           : "{} has a location in the {}, and none here"),
             describe(*earlier), noun_of(subject.earlier->stage)),
         .variable = later,
         .earlier_variable = earlier});
  }
}

}  // namespace

extern constexpr Rule kVariableLost = {
    .id = "variable-lost",
    .severity = Severity::kError,
    .summary = "In full mode, a variable reaches the next stage, and keeps a location.",
    .explanation =
        "Otherwise the debugger knows no such name, or says that it is optimized out. A cubin has "
        "every variable of its PTX. From LLVM IR a variable may go with the code that sets it, and "
        "an optimiser may lose any: one that the IR names, or one that has taken structs off the "
        "stack. For the function's own parameters see parameter-lost.",
    .needs = Need::kVariables,
    .judge_function = check_variable_lost,
};

}  // namespace plumbline::rules
