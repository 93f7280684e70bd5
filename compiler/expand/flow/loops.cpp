#include "expand/flow/loops.h"

#include <algorithm>

#include "expand/expressions.h"
#include "expand/flow/branches.h"
#include "expand/flow/calls.h"
#include "expand/flow/managers.h"
#include "expand/flow/statements.h"
#include "expand/flow/variables.h"
#include "expand/operations/arithmetic.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "expand/values/operators.h"

namespace plumbline::compiler {
namespace {

/// Start, stop and step, in one dtype.
std::vector<Tile> loop_bounds(Builder& builder, const Group& range) {
  const DType* type = dtype("i32");
  for (const Value& bound : range.items()) {
    type = common_dtype(type, dtype_of(bound));
    if (type == nullptr) reject("the bounds of a loop are signed, unlike {}", describe(bound));
  }
  if (range[2].as_integer().value_or(1) <= 0) {
    reject("the step of a loop that is not unrolled is positive, unlike {}", describe(range[2]));
  }
  std::vector<Tile> bounds;
  for (const Value& bound : range.items()) bounds.push_back(to_tile(builder, bound, type, {}));
  return bounds;
}

/// A loop that runs on the GPU.
struct LoopHead {
  const Node& statement;
  const Node& body;
  /// The bounds of a `for`. Empty for a `while`.
  std::vector<Tile> bounds;
  /// Tile IR's `for` can be left only at its end. Any other loop is a `loop`.
  bool is_counted = false;
};

/// At most `stop`, so that a long step cannot wrap round. The distance to it fits only as unsigned.
Tile next_count(Builder& builder, const Tile& counter, const Tile& stop, const Tile& step) {
  const auto as_unsigned = [&](const Value& value) {
    return convert(builder, value, dtype(counter.dtype->bits() == 64 ? "u64" : "u32"));
  };
  const Value advance =
      binary(builder, "min", as_unsigned(step), as_unsigned(binary(builder, "-", stop, counter)));
  return binary(builder, "+", counter, convert(builder, advance, counter.dtype)).get<Tile>();
}

void require_no_else(const Node& otherwise) {
  if (!otherwise.get<ast::Block>().statements.empty())
    reject("'else' after a loop is not supported");
}

bool unroll(Expansion& state, const Node& body, const std::function<bool()>& begin_iteration) {
  Loop loop{.unrolled_in = &state.builder.block(), .managers = state.active->managers.size()};
  state.active->loops.push_back(&loop);
  bool goes_on = true;
  while (goes_on && !loop.has_broken && begin_iteration()) {
    goes_on = execute(state, body) || std::exchange(loop.has_continued, false) || loop.has_broken;
  }
  state.active->loops.pop_back();
  return goes_on;
}

void continue_loop(Expansion& state, Loop& loop) {
  ValueIds operands = loop.counter;
  for (const auto& [name, placeholder] : loop.carried) {
    const Value& value = state.active->scope->variables[name];
    if (conforms(value, placeholder)) {
      add_operands(state.builder, value, placeholder, operands);
    } else if (const auto* unusable = value.as<Unusable>()) {
      loop.changed[name] = unusable->reason;
    } else {
      loop.changed[name] = fmt::format("'{}' is {} before the loop and {} after an iteration", name,
                                       describe(placeholder), describe(value));
    }
  }
  state.builder.insert(Draft("continue").set("values", std::move(operands)));
}

/// False if the loop is known to end here.
bool begin_iteration(Expansion& state, const LoopHead& head, const Tile& counter) {
  if (!head.is_counted) {
    const Value goes_on = head.bounds.empty()
                              ? condition(state, *head.statement.get<ast::Conditional>().test)
                              : binary(state.builder, "<", counter, head.bounds[1]);
    const Arm end = [&] { return jump(state, true), std::nullopt; };
    if (!branch(state, goes_on, {}, [] { return Value(); }, end)) return false;
    if (head.bounds.empty()) return true;
    state.active->loops.back()->counter = {
        next_count(state.builder, counter, head.bounds[1], head.bounds[2]).id};
  }
  assign(state, *head.statement.get<ast::For>().target, counter);
  return true;
}

bool join_loop_exits(Expansion& state, Draft& draft, const Loop& loop) {
  std::vector<std::string> labels = labels_of(*loop.assigned);
  labels.insert(labels.end(), {"", "the result"});
  const Joined joined = join_exits(state.builder, loop.exits, "break", labels);
  state.builder.insert(draft, joined.results);
  // Nothing after a loop without an exit runs, but its block still needs an end.
  if (loop.exits.empty()) return true;

  restore(state, *loop.assigned, {joined.values.begin(), joined.values.end()});
  mark_merge(state, *loop.assigned);
  const Value& returns = joined.values[loop.assigned->size()];
  const Arm leave = [&] { return leave_function(state, joined.values.back()), std::nullopt; };
  return branch(state, returns, {}, leave, [] { return Value(); }).has_value();
}

tileir::Region expand_loop_body(Expansion& state, const LoopHead& head, Loop& loop) {
  tileir::Region region(1);
  ValueIds& arguments = region[0].arguments;
  const Tile counter = head.bounds.empty() ? Tile() : state.builder.new_tile(head.bounds[0].dtype);
  if (!head.bounds.empty()) arguments.push_back(counter.id);
  for (const std::string_view name : *loop.assigned) {
    Value& value = state.active->scope->variables[name];
    loop.carried[name] = value = placeholder_for(state.builder, value, arguments);
  }
  state.active->loops.push_back(&loop);
  state.builder.inside(region[0], [&] {
    mark_merge(state, *loop.assigned);
    if (begin_iteration(state, head, counter) && execute(state, head.body))
      continue_loop(state, loop);
    return true;
  });
  state.active->loops.pop_back();
  return region;
}

bool run_loop(Expansion& state, const LoopHead& head) {
  const Names& assigned = state.names_bound_by(head.statement);
  const size_t statements = state.builder.statement_count();
  Exit before = exit_here(state, assigned);
  Loop loop;
  tileir::Region body;
  // A variable whose type changes is fine if no iteration reads the last one's. So it is made
  // unusable at the top of the body, which is expanded again.
  do {
    restore(state, assigned, before.values);
    for (const auto& [name, reason] : loop.changed)
      state.active->scope->variables[name] = Unusable{reason};
    before = exit_here(state, assigned);
    state.builder.forget_statements_from(statements);
    loop = {.assigned = &assigned, .managers = state.active->managers.size()};
    body = expand_loop_body(state, head, loop);
  } while (!loop.changed.empty());
  restore(state, assigned, before.values);

  ValueIds initial;
  if (!head.bounds.empty() && !head.is_counted) initial.push_back(head.bounds[0].id);
  auto first = before.values.begin();
  for (const auto& [name, placeholder] : loop.carried) {
    add_operands(state.builder, (*first++).value_or(Value()), placeholder, initial);
  }
  Draft draft = head.is_counted
                    ? Draft("for", {head.bounds[0].id, head.bounds[1].id, head.bounds[2].id})
                    : Draft("loop");
  draft.set("init_values", std::move(initial)).region(std::move(body));
  if (!head.is_counted) return join_loop_exits(state, draft, loop);

  ValueIds results;
  for (const auto& [name, placeholder] : loop.carried) {
    state.active->scope->variables[name] = placeholder_for(state.builder, placeholder, results);
  }
  state.builder.insert(draft, std::move(results));
  mark_merge(state, assigned);
  return true;
}

}  // namespace

bool execute_for(Expansion& state, const Node& node) {
  const auto& loop = node.get<ast::For>();
  require_no_else(*loop.otherwise);
  const Node& written = *loop.iterable;
  const Value iterable = evaluate(state, written);
  if (!state.active->is_static && iterable.as(GroupKind::kUnrolled) == nullptr) {
    std::vector<Tile> bounds = state.frames.at(written.span, [&] {
      const Group* range = iterable.as(GroupKind::kRange);
      if (range == nullptr) {
        reject("a loop runs over range(...) or ct.static_iter(...), not {}", describe(iterable));
      }
      return loop_bounds(state.builder, *range);
    });
    return run_loop(state, {node, *loop.body, std::move(bounds), !leaves_early(*loop.body)});
  }
  const Values items = state.frames.at(written.span, [&] { return items_of(iterable); });
  state.step(items.size());
  auto next = items.begin();
  return unroll(state, *loop.body, [&] {
    if (next == items.end()) return false;
    assign(state, *loop.target, *next++);
    return true;
  });
}

bool execute_while(Expansion& state, const Node& node) {
  const auto& loop = node.get<ast::Conditional>();
  require_no_else(*loop.otherwise);
  if (!state.active->is_static) return run_loop(state, {node, *loop.body});
  return unroll(state, *loop.body,
                [&] { return known_truth(condition(state, *loop.test)) == true; });
}

void jump(Expansion& state, bool is_break) {
  const std::string_view word = is_break ? "break" : "continue";
  if (state.active->loops.empty()) reject("'{}' is outside a loop", word);
  Loop& loop = *state.active->loops.back();
  leave_managers(state, loop.managers);
  if (loop.unrolled_in != nullptr) {
    if (loop.unrolled_in != &state.builder.block()) {
      reject("'{}' in a loop over static_iter cannot depend on a run-time condition", word);
    }
    (is_break ? loop.has_broken : loop.has_continued) = true;
  } else if (is_break) {
    Exit& exit = loop.exits.emplace_back(exit_here(state, *loop.assigned));
    exit.values.insert(exit.values.end(), {boolean(false), std::nullopt});
  } else {
    continue_loop(state, loop);
  }
}

}  // namespace plumbline::compiler
