#include "expand/flow/branches.h"

#include "expand/expressions.h"
#include "expand/flow/statements.h"
#include "expand/flow/variables.h"
#include "expand/rejection.h"
#include "expand/values/operators.h"

namespace plumbline::compiler {

bool execute_if(Expansion& state, const Node& node) {
  const auto arm = [&](const Node* block) {
    return
        [&state, block] { return execute(state, *block) ? std::optional(Value()) : std::nullopt; };
  };
  const auto [test, body, otherwise] = node.get<ast::Conditional>();
  return branch(state, condition(state, *test), state.names_bound_by(node), arm(body),
                arm(otherwise))
      .has_value();
}

Exit exit_here(const Expansion& state, const Names& names) {
  Exit exit{&state.builder.block(), state.frames.origin()};
  for (const std::string_view name : names) {
    std::optional<Value> value = state.variable(name);
    if (!value) value = Unusable{fmt::format("'{}' has no value on some path to here", name)};
    exit.values.push_back(std::move(value));
  }
  return exit;
}

void restore(Expansion& state, const Names& names,
             const std::vector<std::optional<Value>>& values) {
  auto next = values.begin();
  for (const std::string_view name : names) {
    if (const std::optional<Value>& value = *next++) state.active->scope->variables[name] = *value;
  }
}

std::optional<Value> branch(Expansion& state, const Value& truth, const Names& assigned,
                            const Arm& if_true, const Arm& if_false) {
  if (const std::optional<bool> known = known_truth(truth)) return *known ? if_true() : if_false();
  if (state.active->is_static)
    reject("a condition that is evaluated at compile time is a constant");

  const Exit before = exit_here(state, assigned);
  std::vector<Exit> exits;
  const auto expand_arm = [&](const Arm& arm) {
    tileir::Region region(1);
    state.builder.inside(region[0], [&] {
      const std::optional<Value> value = arm();
      if (value) exits.emplace_back(exit_here(state, assigned)).values.push_back(value);
      return true;
    });
    restore(state, assigned, before.values);
    return region;
  };
  Draft draft("if", {truth.get<Tile>().id});
  draft.region(expand_arm(if_true));
  // If that arm has left, the other needs no region. So some path always reaches the end of an
  // `if`.
  const bool has_left = exits.empty();
  draft.region(expand_arm(has_left ? [] { return Value(); } : if_false));

  std::vector<std::string> labels = labels_of(assigned);
  labels.emplace_back("the value");
  Joined joined = join_exits(state.builder, exits, "yield", labels);
  state.builder.insert(draft, std::move(joined.results));
  restore(state, assigned, {joined.values.begin(), joined.values.end()});
  mark_merge(state, assigned);
  return has_left ? if_false() : joined.values.back();
}

Value choose(Expansion& state, const Value& truth, const std::function<Value()>& if_true,
             const std::function<Value()>& if_false) {
  return branch(state, truth, {}, if_true, if_false).value_or(Value());
}

std::vector<std::string> labels_of(const Names& names) {
  std::vector<std::string> labels;
  for (const std::string_view name : names) labels.push_back(fmt::format("'{}'", name));
  return labels;
}

}  // namespace plumbline::compiler
