#include "expand/flow/managers.h"

#include <algorithm>
#include <list>
#include <span>

#include "expand/expressions.h"
#include "expand/flow/calls.h"
#include "expand/flow/closures.h"
#include "expand/flow/statements.h"
#include "expand/flow/variables.h"
#include "expand/rejection.h"
#include "expand/values/objects.h"

namespace plumbline::compiler {

struct OpenManager {
  /// What is left of a block of the generator after its `yield`.
  struct Rest {
    std::span<const Node* const> statements;
    /// The context managers of the `with` whose body the block is.
    std::list<OpenManager> managers;
  };

  /// The span of its `with`, which calls both its halves.
  Span span;
  const tileir::Block* block = nullptr;
  /// An instance with `__exit__`, unless it is a generator.
  Value object;
  const Closure* generator = nullptr;
  Scope* scope = nullptr;
  /// Innermost first.
  std::vector<Rest> rests;
};

namespace {

std::list<OpenManager> enter_managers(Expansion& state, const ast::With& statement);

void leave_manager(Expansion& state, const OpenManager& manager);

void leave_all(Expansion& state, const std::list<OpenManager>& managers) {
  std::ranges::for_each(managers.rbegin(), managers.rend(),
                        [&](const OpenManager& one) { leave_manager(state, one); });
}

void execute_in_generator(Expansion& state, const Node& statement) {
  if (execute(state, statement) && state.active->returns.empty()) return;
  state.frames.at(statement.span,
                  []() -> bool { reject("a function with @contextmanager cannot return"); });
}

/// Runs a block of a generator up to its `yield`. Nothing if it reaches none.
std::optional<Value> run_to_yield(Expansion& state, const Node& block, OpenManager& manager) {
  for (std::span rest(block.get<ast::Block>().statements); !rest.empty();) {
    const Node& statement = *rest.front();
    rest = rest.subspan(1);
    const Node* value =
        statement.kind == NodeKind::kExpr ? statement.get<ast::Wrapper>().value : nullptr;
    const bool is_yield = value != nullptr && value->kind == NodeKind::kYield;
    if (!is_yield && (statement.kind != NodeKind::kWith || !has_yield(statement))) {
      execute_in_generator(state, statement);
      continue;
    }
    std::optional<Value> yielded = state.frames.at(statement.span, [&]() -> std::optional<Value> {
      mark_statement(state, statement);
      if (is_yield) return evaluate_or_none(state, value->get<ast::Wrapper>().value);
      std::list<OpenManager> inner = enter_managers(state, statement.get<ast::With>());
      std::optional<Value> found = run_to_yield(state, *statement.get<ast::With>().body, manager);
      if (found) manager.rests.back().managers.swap(inner);
      leave_all(state, inner);
      return found;
    });
    if (!yielded) continue;
    manager.rests.push_back({rest});
    return yielded;
  }
  return std::nullopt;
}

Value enter_generator(Expansion& state, const Group& made, OpenManager& manager) {
  manager.generator = closure_in(state, made[0]);
  if (manager.generator == nullptr || manager.generator->definition->kind == NodeKind::kLambda)
    reject("@contextmanager takes a function with 'def', not {}", describe(made[0]));
  manager.scope = &enter_call(state, *manager.generator, with_earlier(made[1], made[2], {}));
  const auto& function = manager.generator->definition->get<ast::Function>();
  Activation activation{.scope = manager.scope, .is_static = state.active->is_static};
  std::optional<Value> yielded = state.activate(activation, [&] {
    mark_entry(state, function);
    return run_to_yield(state, *function.body, manager);
  });
  if (!yielded) reject("{}() has @contextmanager, and reaches no 'yield'", function.name);
  state.frames.leave();
  return std::move(*yielded);
}

/// As a call of its own, so that the code of neither call is split by the body of the `with`.
void resume_generator(Expansion& state, const OpenManager& manager) {
  const Node& definition = *manager.generator->definition;
  // A jump out of a branch runs on one path alone, so the others must not see what it assigns.
  const bool is_one_path = &state.builder.block() != manager.block;
  std::map<std::string_view, Value> before = manager.scope->variables;
  state.frames.enter_function(manager.scope->module->file, definition);
  Activation activation{.scope = manager.scope, .is_static = state.active->is_static};
  state.activate(activation, [&] {
    mark_entry(state, definition.get<ast::Function>());
    for (const OpenManager::Rest& rest : manager.rests) {
      for (const Node* statement : rest.statements) execute_in_generator(state, *statement);
      leave_all(state, rest.managers);
    }
    return true;
  });
  state.frames.leave();
  if (is_one_path) manager.scope->variables = std::move(before);
}

void leave_manager(Expansion& state, const OpenManager& manager) {
  state.frames.at(manager.span, [&] {
    if (manager.generator != nullptr) return resume_generator(state, manager), true;
    return call_special(state, manager.object, "__exit__", Values(3)).has_value();
  });
}

Value enter_manager(Expansion& state, OpenManager& manager) {
  if (const Group* made = manager.object.as(GroupKind::kManager))
    return enter_generator(state, *made, manager);
  std::optional<Value> entered = find_special(state, manager.object, "__exit__")
                                     ? call_special(state, manager.object, "__enter__", {})
                                     : std::nullopt;
  if (!entered) reject("'with' takes a context manager, not {}", describe(manager.object));
  return std::move(*entered);
}

std::list<OpenManager> enter_managers(Expansion& state, const ast::With& statement) {
  std::list<OpenManager> managers;
  for (const Node* item : statement.items) {
    const auto [written, target] = item->get<ast::WithItem>();
    Value object = evaluate(state, *written);
    OpenManager& manager = managers.emplace_back(
        OpenManager{state.frames.span(), &state.builder.block(), std::move(object)});
    const Value entered = enter_manager(state, manager);
    if (target != nullptr) assign(state, *target, entered);
  }
  return managers;
}

}  // namespace

bool execute_with(Expansion& state, const ast::With& statement) {
  const std::list<OpenManager> managers = enter_managers(state, statement);
  std::vector<const OpenManager*>& open = state.active->managers;
  for (const OpenManager& manager : managers) open.push_back(&manager);
  const bool goes_on = execute(state, *statement.body);
  open.resize(open.size() - managers.size());
  if (goes_on) leave_all(state, managers);
  return goes_on;
}

void leave_managers(Expansion& state, size_t outer) {
  const std::vector<const OpenManager*>& open = state.active->managers;
  for (size_t left = open.size(); left > outer; --left) leave_manager(state, *open[left - 1]);
}

}  // namespace plumbline::compiler
