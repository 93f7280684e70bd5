#include <algorithm>

#include <fmt/core.h>

#include "model/availability.h"
#include "readers/ptx/ptx_code.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

/// As an operand of PTX. Empty for storage in memory, whose content no register tells.
std::string operand_for(const Storage* storage) {
  if (storage == nullptr) return "";
  if (storage->kind == Storage::Kind::kRegister) return storage->name;
  const bool is_number =
      storage->kind == Storage::Kind::kConstant || storage->kind == Storage::Kind::kBareNumber;
  return is_number ? std::to_string(storage->offset) : "";
}

/// The entry that is in force after the first jump that changes the value, or null.
const Location* entry_after_bad_jump(const Function& function, const ptx::RegisterFlow& flow,
                                     const Variable& variable, SearchBudget& budget) {
  for (const auto [from, to] : flow.jumps()) {
    if (!budget.spend(1)) break;
    const uint64_t source = function.instructions[from].begin;
    const uint64_t target = function.instructions[to].begin;
    const Storage* before = variable.storage_at(source);
    const Storage* after = variable.storage_at(target);
    const Storage* above =
        to > 0 ? variable.storage_at(function.instructions[to - 1].begin) : nullptr;
    // An entry that starts at the target may stand for an assignment that needs no instruction.
    if (before == after || after != above) continue;
    const std::string old = operand_for(before);
    const std::string fresh = operand_for(after);
    if (!old.empty() && !fresh.empty() && is_in_scope(function, variable, source) &&
        is_in_scope(function, variable, target) && flow.may_differ(from, old, fresh, budget)) {
      return &*std::ranges::find(variable.locations, after,
                                 [](const Location& one) { return &one.storage; });
    }
  }
  return nullptr;
}

void check_jump_changes_value(const FunctionSubject& subject, Findings& findings) {
  const auto* code = code_as<PtxCode>(subject.function);
  if (code == nullptr) {
    if (capabilities(subject.function).addresses && !subject.variables->all.empty() &&
        !subject.has(Need::kPtx)) {
      subject.omissions->push_back({Gap::kPtxNotGiven, "what the registers of variables hold",
                                    "that is followed in the PTX, which was not given"});
    }
    return;
  }
  SearchBudget budget;
  for (const Variable* variable : subject.variables->all) {
    if (variable->locations.size() < 2) continue;
    if (const Location* entry =
            entry_after_bad_jump(subject.function, code->registers(), *variable, budget)) {
      findings.push_back(
          {.message =
               fmt::format("a jump changes the value of {}: its place after it holds no copy of it",
                           describe(*variable)),
           .variable = variable,
           .location = entry});
    }
  }
  if (!budget.spend(0))
    subject.omissions->push_back(
        {Gap::kSearchCutShort, "some values across jumps", "a function is too large"});
}

}  // namespace

extern constexpr Rule kJumpChangesValue = {
    .id = "jump-changes-value",
    .severity = Severity::kWarning,
    .summary = "In PTX, a jump does not change the value of a variable.",
    .explanation =
        "A location list follows the order of the text. Where paths join, the entry of the path "
        "that stands last runs on, and after the other path its register holds something else, or "
        "nothing. The rule follows both registers back through their copies. A variable that has "
        "no value yet passes. It cannot tell whether the path is ever taken, so this is a warning.",
    .needs = Need::kVariables,
    .judge_function = check_jump_changes_value,
};

}  // namespace plumbline::rules
