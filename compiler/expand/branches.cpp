#include "expand/expander.h"
#include "expand/operators.h"
#include "expand/rejection.h"

namespace plumbline::compiler {

bool Expander::execute_if(const Node& node) {
  const auto arm = [&](const Node* block) {
    return [this, block] { return execute(*block) ? std::optional(Value()) : std::nullopt; };
  };
  const auto [test, body, otherwise] = node.fields<3>();
  return branch(condition(*test), names_bound_by(node), arm(body), arm(otherwise)).has_value();
}

/// With a column for each of `names`.
Exit Expander::exit_here(const Names& names) const {
  Exit exit{&builder_.block(), frames_.origin()};
  for (const std::string_view name : names) {
    std::optional<Value> value = variable(name);
    if (!value) value = Unusable{fmt::format("'{}' has no value on some path to here", name)};
    exit.values.push_back(std::move(value));
  }
  return exit;
}

void Expander::restore(const Names& names, const std::vector<std::optional<Value>>& values) {
  auto next = values.begin();
  for (const std::string_view name : names) {
    if (const std::optional<Value>& value = *next++) active_->scope->variables[name] = *value;
  }
}

/// The value of the arm that is taken, or nothing if neither reaches its end.
std::optional<Value> Expander::branch(const Value& truth, const Names& assigned, const Arm& if_true,
                                      const Arm& if_false) {
  if (const std::optional<bool> known = known_truth(truth)) return *known ? if_true() : if_false();
  if (active_->is_static) reject("a condition that is evaluated at compile time is a constant");

  const Exit before = exit_here(assigned);
  std::vector<Exit> exits;
  const auto expand_arm = [&](const Arm& arm) {
    tileir::Region region(1);
    builder_.inside(region[0], [&] {
      const std::optional<Value> value = arm();
      if (value) exits.emplace_back(exit_here(assigned)).values.push_back(value);
      return true;
    });
    restore(assigned, before.values);
    return region;
  };
  Draft draft("if", {truth.get<Tile>().id});
  draft.region(expand_arm(if_true));
  // If that arm has left, the other needs no region. So some path always reaches the end of an
  // `if`.
  const bool has_left = exits.empty();
  draft.region(expand_arm(has_left ? [] { return Value(); } : if_false));

  std::vector<std::string> labels;
  for (const std::string_view name : assigned) labels.push_back(fmt::format("'{}'", name));
  labels.emplace_back("the value");
  Joined joined = join_exits(builder_, exits, "yield", labels);
  builder_.insert(draft, std::move(joined.results));
  restore(assigned, {joined.values.begin(), joined.values.end()});
  return has_left ? if_false() : joined.values.back();
}

}  // namespace plumbline::compiler
