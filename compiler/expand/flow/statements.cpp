#include "expand/flow/statements.h"

#include <algorithm>

#include "expand/expressions.h"
#include "expand/flow/branches.h"
#include "expand/flow/calls.h"
#include "expand/flow/closures.h"
#include "expand/flow/loops.h"
#include "expand/flow/managers.h"
#include "expand/flow/variables.h"
#include "expand/names/lookup.h"
#include "expand/rejection.h"
#include "expand/values/class_definition.h"
#include "expand/values/object_operators.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"
#include "expand/values/strings.h"

namespace plumbline::compiler {
namespace {

using enum NodeKind;

void unpack(Expansion& state, const Nodes& targets, const Value& value) {
  const Values items = items_of(value);
  const auto stars = static_cast<size_t>(std::ranges::count(targets, kStarred, &Node::kind));
  const size_t plain = targets.size() - stars;
  if (stars > 1 || items.size() < plain || (stars == 0 && items.size() > plain)) {
    reject("cannot unpack {} values into {} targets", items.size(), targets.size());
  }
  auto next = items.begin();
  for (const Node* each : targets) {
    if (each->kind != kStarred) {
      assign(state, *each, *next++);
      continue;
    }
    const auto end = next + static_cast<ptrdiff_t>(items.size() - plain);
    assign(state, *each->get<ast::Wrapper>().value,
           Group(GroupKind::kList, {std::exchange(next, end), end}));
  }
}

/// False unless the object takes such an assignment.
bool assign_to_part(Expansion& state, const Node& target, const Value& value) {
  if (const auto* attribute = target.as<ast::Attribute>())
    return set_attribute(state, evaluate(state, *attribute->object), attribute->name, value);
  const auto* item = target.as<ast::Subscript>();
  if (item == nullptr) return false;
  const Value object = evaluate(state, *item->object);
  return call_special(state, object, "__setitem__", {evaluate(state, *item->index), value})
      .has_value();
}

void augment(Expansion& state, const ast::AugAssign& assignment) {
  const auto apply = [&](const Value& before) {
    // Python would change the list in place, for every name that it has.
    if (before.as(GroupKind::kList) != nullptr) reject("changing a list is not supported");
    Value after =
        apply_binary(state, assignment.symbol, before, evaluate(state, *assignment.value));
    if (auto* number = std::get_if<Number>(&after)) number->origin = state.frames.origin();
    return after;
  };
  // The object and the index are evaluated once.
  if (const auto* item = assignment.target->as<ast::Subscript>()) {
    const Value object = evaluate(state, *item->object);
    const Value index = evaluate(state, *item->index);
    if (call_special(state, object, "__setitem__", {index, apply(get_item(state, object, index))}))
      return;
    return assign(state, *assignment.target, {});
  }
  assign(state, *assignment.target, apply(evaluate(state, *assignment.target)));
}

/// `raise` and `assert` act when they are expanded, whatever run-time branch they are in.
std::string reason_in(Expansion& state, const Node* message) {
  if (message == nullptr) return "";
  return ": " + message_text(state.statically([&] { return evaluate(state, *message); }));
}

void execute_assert(Expansion& state, const ast::Assert& assertion) {
  if (!state.active->is_static) {
    reject(
        "an 'assert' statement is not supported in a kernel; use ct.assert_ or ct.static_assert");
  }
  if (known_truth(condition(state, *assertion.test)) == false) {
    reject("the assertion fails{}", reason_in(state, assertion.message));
  }
}

/// A statement after which control always goes on.
void execute_simple(Expansion& state, const Node& node) {
  switch (node.kind) {
    case kExpr: {
      // A docstring may hold anything.
      const Node& value = *node.get<ast::Wrapper>().value;
      if (value.kind != kConstant) evaluate_and_drop(state, value);
      return;
    }
    case kAssign: {
      const Value value = evaluate(state, *node.get<ast::Assign>().value);
      for (const Node* target : node.get<ast::Assign>().targets) assign(state, *target, value);
      return;
    }
    case kAugAssign:
      return augment(state, node.get<ast::AugAssign>());
    case kAnnAssign: {
      const auto [target, annotation, value] = node.get<ast::AnnAssign>();
      if (value != nullptr) assign(state, *target, evaluate(state, *value));
      return;
    }
    case kTypeAlias: {
      const auto& alias = node.get<ast::TypeAlias>();
      return assign(state, *alias.target, evaluate(state, *alias.value));
    }
    case kFunctionDef: {
      const auto& function = node.get<ast::Function>();
      return set_variable(state, function.name,
                          decorate(state, make_closure(state, node), function.decorators));
    }
    case kClassDef:
      state.require_static(node);
      return set_variable(state, node.get<ast::Class>().name,
                          define_class(state, node.get<ast::Class>()));
    case kImport:
    case kImportFrom:
      state.require_static(node);
      for (const Node* alias : node.get<ast::Import>().aliases)
        set_variable(state, name_bound_by(alias->get<ast::Alias>()),
                     import_name(state, node, *alias));
      return;
    case kAssert:
      return execute_assert(state, node.get<ast::Assert>());
    case kRaise:
      reject("'raise' is reached at compile time{}",
             reason_in(state, node.get<ast::Raise>().exception));
    case kPass:
      return;
    default:
      reject("{} is not supported", info_of(node.kind).phrase);
  }
}

bool execute_statement(Expansion& state, const Node& node) {
  mark_statement(state, node);
  switch (node.kind) {
    case kIf:
      return execute_if(state, node);
    case kFor:
      return execute_for(state, node);
    case kWhile:
      return execute_while(state, node);
    case kWith:
      return execute_with(state, node.get<ast::With>());
    case kBreak:
    case kContinue:
      jump(state, node.kind == kBreak);
      return false;
    case kReturn:
      leave_function(
          state, result_of_call(state, evaluate_or_none(state, node.get<ast::Wrapper>().value)));
      return false;
    default:
      execute_simple(state, node);
      return true;
  }
}

}  // namespace

bool execute(Expansion& state, const Node& node) {
  if (const auto* block = node.as<ast::Block>()) {
    return std::ranges::all_of(block->statements,
                               [&](const Node* each) { return execute(state, *each); });
  }
  return state.frames.at(
      node.span, [&] { return state.nested([&] { return execute_statement(state, node); }); });
}

void assign(Expansion& state, const Node& target, const Value& value) {
  if (const auto* plain = target.as<ast::Name>()) return set_variable(state, plain->name, value);
  state.frames.at(target.span, [&] {
    if (const auto* several = target.as<ast::Items>()) {
      unpack(state, several->items, value);
    } else if (!assign_to_part(state, target, value)) {
      reject(
          "assignment to {} is not supported; a value never changes, and ct.store writes an array",
          info_of(target.kind).phrase);
    }
    return true;
  });
}

Value decorate(Expansion& state, Value function, const Nodes& decorators) {
  for (size_t left = decorators.size(); left > 0; --left) {
    const Node& decorator = *decorators[left - 1];
    const Value applied = evaluate(state, decorator);
    function =
        state.frames.at(decorator.span, [&] { return call_value(state, applied, {{function}}); });
  }
  return function;
}

}  // namespace plumbline::compiler
