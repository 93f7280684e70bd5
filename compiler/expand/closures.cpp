#include "expand/expander.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

/// The variable's value if a scope from `first` out to `last` has it.
const Value* find_between(const Scope* first, const Scope& last, std::string_view name) {
  for (const Scope* scope = first; scope != last.outer; scope = scope->outer) {
    const auto found = scope->variables.find(name);
    if (found != scope->variables.end()) return &found->second;
  }
  return nullptr;
}

bool is_within(const Scope* scope, const Scope& around) {
  while (scope != nullptr && scope != &around) scope = scope->outer;
  return scope != nullptr;
}

}  // namespace

Value Expander::make_closure(const Node& definition) {
  Closure& closure = closures_.emplace_back(Closure{&definition, active_->scope});
  closure.is_top_level = active_->scope->outer == nullptr;
  if (closure.is_top_level) return &closure;
  for (const Node* parameter : definition.children[0]->children) {
    closure.defaults.push_back(evaluate_or_none(parameter->children[1]));
  }
  return &closure;
}

/// A closure that is returned takes its variables along, so that branches and loops can merge them.
Value Expander::freeze(const Value& value, std::vector<const Closure*>& under_way) {
  step();
  if (const auto* group = value.as<Group>()) {
    Values items;
    for (const Value& item : group->items()) items.push_back(freeze(item, under_way));
    return Group(group->kind(), std::move(items));
  }
  const Scope& ending = *active_->scope;
  const Closure* closure = value.is<const Closure*>() ? value.get<const Closure*>() : nullptr;
  if (closure == nullptr || !is_within(closure->scope, ending) || contains(under_way, closure))
    return value;

  Names used;
  add_used_names(*closure->definition->children[1], used);
  Values captured;
  Names names;
  for (const std::string_view name : used) {
    if (const Value* found = find_between(closure->scope, ending, name)) {
      names.insert(name);
      captured.push_back(*found);
    }
  }
  // Two calls give one function, with different values.
  const Closure* shared =
      &frozen_
           .try_emplace({closure->definition, ending.outer, names},
                        Closure{closure->definition, ending.outer, {}, false, names, ending.locals})
           .first->second;
  under_way.push_back(closure);
  Value frozen =
      freeze(Group(GroupKind::kFrozenClosure, {shared, tuple(captured), tuple(closure->defaults)}),
             under_way);
  under_way.pop_back();
  return frozen;
}

Value Expander::result_of_call(const Value& value) {
  std::vector<const Closure*> under_way;
  return active_->is_static ? value : freeze(value, under_way);
}

const Closure& Expander::thaw(const Group& frozen) {
  const Closure& shared = *frozen[0].get<const Closure*>();
  Scope& scope = new_scope(shared.scope, shared.scope->module, shared.outer_locals);
  auto next = frozen[1].get<Group>().items().begin();
  for (const std::string_view name : shared.captured) scope.variables[name] = *next++;
  return closures_.emplace_back(Closure{shared.definition, &scope, frozen[2].get<Group>().items()});
}

}  // namespace plumbline::compiler
