#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

struct Slot {
  const Variable* variable;
  const Storage* storage;

  /// What must be equal for two to be rivals, and then where it starts.
  auto key() const {
    return std::tuple(variable->call, storage->kind, std::string_view(storage->name),
                      storage->offset, variable);
  }
  int64_t end() const {
    return static_cast<int64_t>(static_cast<uint64_t>(storage->offset) +
                                (variable->type->data_bits + 7) / 8);
  }
};

bool encloses(const DebugGraph& debug, std::optional<uint32_t> outer,
              std::optional<uint32_t> inner) {
  while (inner && inner != outer) inner = debug.scopes[*inner].parent;
  return inner == outer;
}

std::vector<Slot> slots_of(const FunctionSubject& subject) {
  std::vector<Slot> slots;
  for (const Variable* variable : subject.variables->all) {
    if (variable->has_list || variable->locations.empty() || variable->type == nullptr ||
        variable->type->data_bits == 0)
      continue;
    const Storage& storage = variable->locations.front().storage;
    if (storage.kind == Storage::Kind::kFrame || storage.kind == Storage::Kind::kParameter)
      slots.push_back({variable, &storage});
  }
  std::ranges::sort(slots, {}, &Slot::key);
  return slots;
}

void check_overlapping_slots(const FunctionSubject& subject, Findings& findings) {
  const DebugGraph& debug = subject.function.debug;
  if (subject.variables->is_optimised) return;
  const std::vector<Slot> slots = slots_of(subject);
  // The members of an anonymous union, and structured bindings, lie in an unnamed variable.
  const Slot* unnamed = nullptr;
  for (size_t index = 0; index + 1 < slots.size(); ++index) {
    const Slot& one = slots[index];
    const Slot& next = slots[index + 1];
    const auto reaches_next = [&](const Slot& slot) {
      return slot.variable->call == next.variable->call &&
             slot.storage->kind == next.storage->kind && slot.storage->name == next.storage->name &&
             slot.end() > next.storage->offset;
    };
    if (one.variable->name.empty()) unnamed = &one;
    if (!reaches_next(one) || next.variable->name.empty() || next.variable->is_artificial ||
        (unnamed != nullptr && reaches_next(*unnamed)) ||
        (!encloses(debug, one.variable->scope, next.variable->scope) &&
         !encloses(debug, next.variable->scope, one.variable->scope)))
      continue;
    findings.push_back({.message = fmt::format("{} and {} overlap at {}", describe(*one.variable),
                                               describe(*next.variable), describe(*next.storage)),
                        .variable = next.variable});
  }
}

}  // namespace

extern constexpr Rule kOverlappingSlots = {
    .id = "overlapping-slots",
    .severity = Severity::kError,
    .summary = "Two variables that are in scope together have slots of their own.",
    .explanation =
        "One of the two shows the other's value. Variables of separate blocks may share a slot, "
        "and an inlined function may build its result in its caller's. The members of an anonymous "
        "union and structured bindings pass.",
    .needs = Need::kVariables,
    .judge_function = check_overlapping_slots,
};

}  // namespace plumbline::rules
