#include <algorithm>

#include "expand/arithmetic.h"
#include "expand/expander.h"
#include "expand/operators.h"
#include "expand/rejection.h"
#include "expand/tiles.h"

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

/// Tile IR's `for` can be left only at its end. Any other loop is a `loop`.
bool is_counted(const Node& node) {
  return node.kind == NodeKind::kFor && !leaves_early(*node.children[2]);
}

/// At most `stop`, so that a long step cannot wrap round. The distance to it fits only as unsigned.
Tile next_count(Builder& builder, const Tile& counter, const Tile& stop, const Tile& step) {
  const auto as_unsigned = [&](const Value& value) {
    return convert(builder, value, dtype(counter.dtype->bits() == 64 ? "u64" : "u32"));
  };
  const Value advance =
      binary(builder, "min", as_unsigned(step), as_unsigned(binary(builder, "-", stop, counter)));
  return binary(builder, "+", counter, convert(builder, advance, counter.dtype)).get<Tile>();
}

void require_no_else(const Node& loop) {
  if (!loop.children.back()->children.empty()) reject("'else' after a loop is not supported");
}

}  // namespace

bool Expander::execute_for(const Node& node) {
  require_no_else(node);
  const Node& written = *node.children[1];
  const Value iterable = evaluate(written);
  if (!active_->is_static && iterable.as(GroupKind::kUnrolled) == nullptr) {
    return run_loop(node, frames_.at(written.span, [&] {
      const Group* range = iterable.as(GroupKind::kRange);
      if (range == nullptr) {
        reject("a loop runs over range(...) or ct.static_iter(...), not {}", describe(iterable));
      }
      return loop_bounds(builder_, *range);
    }));
  }
  const Values items = frames_.at(written.span, [&] { return items_of(iterable); });
  step(items.size());
  auto next = items.begin();
  return unroll(*node.children[2], [&] {
    if (next == items.end()) return false;
    assign(*node.children[0], *next++);
    return true;
  });
}

bool Expander::execute_while(const Node& node) {
  require_no_else(node);
  if (!active_->is_static) return run_loop(node, {});
  return unroll(*node.children[1],
                [&] { return known_truth(condition(*node.children[0])) == true; });
}

bool Expander::unroll(const Node& body, const std::function<bool()>& begin_iteration) {
  Loop loop{.unrolled_in = &builder_.block()};
  active_->loops.push_back(&loop);
  bool goes_on = true;
  while (goes_on && !loop.has_broken && begin_iteration()) {
    goes_on = execute(body) || std::exchange(loop.has_continued, false) || loop.has_broken;
  }
  active_->loops.pop_back();
  return goes_on;
}

/// `bounds` is empty for `while`.
bool Expander::run_loop(const Node& node, const std::vector<Tile>& bounds) {
  const Names& assigned = names_bound_by(node);
  const size_t statements = builder_.statement_count();
  Exit before = exit_here(assigned);
  Loop loop;
  tileir::Region body;
  // A variable whose type changes is fine if no iteration reads the last one's. So it is made
  // unusable at the top of the body, which is expanded again.
  do {
    restore(assigned, before.values);
    for (const auto& [name, reason] : loop.changed)
      active_->scope->variables[name] = Unusable{reason};
    before = exit_here(assigned);
    builder_.forget_statements_from(statements);
    loop = {.assigned = &assigned};
    body = expand_loop_body(node, bounds, loop);
  } while (!loop.changed.empty());
  restore(assigned, before.values);

  ValueIds initial;
  if (!bounds.empty() && !is_counted(node)) initial.push_back(bounds[0].id);
  auto first = before.values.begin();
  for (const auto& [name, placeholder] : loop.carried) {
    add_operands(builder_, (*first++).value_or(Value()), placeholder, initial);
  }
  Draft draft =
      is_counted(node) ? Draft("for", {bounds[0].id, bounds[1].id, bounds[2].id}) : Draft("loop");
  draft.set("init_values", std::move(initial)).region(std::move(body));
  if (!is_counted(node)) return join_loop_exits(draft, loop);

  ValueIds results;
  for (const auto& [name, placeholder] : loop.carried) {
    active_->scope->variables[name] = placeholder_for(builder_, placeholder, results);
  }
  builder_.insert(draft, std::move(results));
  return true;
}

tileir::Region Expander::expand_loop_body(const Node& node, const std::vector<Tile>& bounds,
                                          Loop& loop) {
  tileir::Region region(1);
  ValueIds& arguments = region[0].arguments;
  const Tile counter = bounds.empty() ? Tile() : builder_.new_tile(bounds[0].dtype);
  if (!bounds.empty()) arguments.push_back(counter.id);
  for (const std::string_view name : *loop.assigned) {
    Value& value = active_->scope->variables[name];
    loop.carried[name] = value = placeholder_for(builder_, value, arguments);
  }
  active_->loops.push_back(&loop);
  builder_.inside(region[0], [&] {
    const Node& body = *node.children[node.children.size() - 2];
    if (begin_iteration(node, bounds, counter) && execute(body)) continue_loop(loop);
    return true;
  });
  active_->loops.pop_back();
  return region;
}

/// False if the loop is known to end here.
bool Expander::begin_iteration(const Node& node, const std::vector<Tile>& bounds,
                               const Tile& counter) {
  if (!is_counted(node)) {
    const Value goes_on =
        bounds.empty() ? condition(*node.children[0]) : binary(builder_, "<", counter, bounds[1]);
    const Arm end = [&] { return jump(true), std::nullopt; };
    if (!branch(goes_on, {}, [] { return Value(); }, end)) return false;
    if (bounds.empty()) return true;
    active_->loops.back()->counter = {next_count(builder_, counter, bounds[1], bounds[2]).id};
  }
  assign(*node.children[0], counter);
  return true;
}

bool Expander::join_loop_exits(Draft& draft, const Loop& loop) {
  std::vector<std::string> labels;
  for (const std::string_view name : *loop.assigned) labels.push_back(fmt::format("'{}'", name));
  labels.insert(labels.end(), {"", "the result"});
  const Joined joined = join_exits(builder_, loop.exits, "break", labels);
  builder_.insert(draft, joined.results);
  // Nothing after a loop without an exit runs, but its block still needs an end.
  if (loop.exits.empty()) return true;

  restore(*loop.assigned, {joined.values.begin(), joined.values.end()});
  const Value& returns = joined.values[loop.assigned->size()];
  const Arm leave = [&] { return leave_function(joined.values.back()), std::nullopt; };
  return branch(returns, {}, leave, [] { return Value(); }).has_value();
}

void Expander::jump(bool is_break) {
  const std::string_view word = is_break ? "break" : "continue";
  if (active_->loops.empty()) reject("'{}' is outside a loop", word);
  Loop& loop = *active_->loops.back();
  if (loop.unrolled_in != nullptr) {
    if (loop.unrolled_in != &builder_.block()) {
      reject("'{}' in a loop over static_iter cannot depend on a run-time condition", word);
    }
    (is_break ? loop.has_broken : loop.has_continued) = true;
  } else if (is_break) {
    Exit& exit = loop.exits.emplace_back(exit_here(*loop.assigned));
    exit.values.insert(exit.values.end(), {boolean(false), std::nullopt});
  } else {
    continue_loop(loop);
  }
}

void Expander::continue_loop(Loop& loop) {
  ValueIds operands = loop.counter;
  for (const auto& [name, placeholder] : loop.carried) {
    const Value& value = active_->scope->variables[name];
    if (conforms(value, placeholder)) {
      add_operands(builder_, value, placeholder, operands);
    } else if (const auto* unusable = value.as<Unusable>()) {
      loop.changed[name] = unusable->reason;
    } else {
      loop.changed[name] = fmt::format("'{}' is {} before the loop and {} after an iteration", name,
                                       describe(placeholder), describe(value));
    }
  }
  builder_.insert(Draft("continue").set("values", std::move(operands)));
}

}  // namespace plumbline::compiler
