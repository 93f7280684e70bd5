#include "expand/flow/closures.h"

#include "expand/expressions.h"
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

Value freeze(Expansion& state, const Value& value, std::vector<const Closure*>& under_way) {
  state.step();
  if (const auto* group = value.as<Group>()) {
    Values items;
    for (const Value& item : group->items()) items.push_back(freeze(state, item, under_way));
    return Group(group->kind(), std::move(items));
  }
  const Scope& ending = *state.active->scope;
  const Closure* closure = value.is<const Closure*>() ? value.get<const Closure*>() : nullptr;
  if (closure == nullptr || !is_within(closure->scope, ending) || contains(under_way, closure))
    return value;

  Names used;
  add_used_names(*closure->definition->get<ast::Function>().body, used);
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
      &state.frozen_closures
           .try_emplace({closure->definition, ending.outer, names},
                        Closure{closure->definition, ending.outer, {}, false, names, ending.locals})
           .first->second;
  under_way.push_back(closure);
  Value frozen = freeze(
      state, Group(GroupKind::kFrozenClosure, {shared, tuple(captured), tuple(closure->defaults)}),
      under_way);
  under_way.pop_back();
  return frozen;
}

}  // namespace

Value make_closure(Expansion& state, const Node& definition) {
  Scope* const scope = state.active->scope;
  Closure& closure =
      state.closures.emplace_back(Closure{&definition, scope->is_of_class ? scope->outer : scope});
  closure.is_top_level = scope->outer == nullptr;
  if (closure.is_top_level) return &closure;
  for (const Node* parameter : definition.get<ast::Function>().parameters) {
    closure.defaults.push_back(
        evaluate_or_none(state, parameter->get<ast::Parameter>().default_value));
  }
  return &closure;
}

Value result_of_call(Expansion& state, const Value& value) {
  std::vector<const Closure*> under_way;
  return state.active->is_static ? value : freeze(state, value, under_way);
}

const Closure* closure_in(Expansion& state, const Value& value) {
  if (const auto* plain = value.as<const Closure*>()) return *plain;
  const Group* frozen = value.as(GroupKind::kFrozenClosure);
  if (frozen == nullptr) return nullptr;
  const Closure& shared = *(*frozen)[0].get<const Closure*>();
  Scope& scope = state.new_scope(shared.scope, shared.scope->module, shared.outer_locals);
  auto next = (*frozen)[1].get<Group>().items().begin();
  for (const std::string_view name : shared.captured) scope.variables[name] = *next++;
  return &state.closures.emplace_back(
      Closure{shared.definition, &scope, (*frozen)[2].get<Group>().items()});
}

}  // namespace plumbline::compiler
