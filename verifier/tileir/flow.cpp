#include "tileir/flow.h"

#include <algorithm>

namespace plumbline::tileir {

std::unordered_set<const Operation*> computed_views(const Function& function) {
  std::unordered_set<ValueId> known(function.body.arguments.begin(), function.body.arguments.end());
  const auto is_known = [&](const Field& field) {
    const auto* operands = std::get_if<std::vector<ValueId>>(&field);
    return operands == nullptr ||
           std::ranges::all_of(*operands, [&](ValueId value) { return known.contains(value); });
  };
  std::unordered_set<const Operation*> views;
  walk(function.body, [&](const Operation& operation) {
    const std::string_view name = operation.spec->name;
    if (!std::ranges::all_of(operation.fields, is_known)) {
      if (operation.spec->role == Role::kView) views.insert(&operation);
    } else if (name == "constant" || name == "assume" || name == "make_tensor_view") {
      known.insert(operation.results.begin(), operation.results.end());
    }
  });
  return views;
}

bool may_stop(const Operation& operation) {
  const std::string_view name = operation.spec->name;
  // A `loop` has no bound.
  return name == "assert" || name == "return" || name == "loop";
}

}  // namespace plumbline::tileir
