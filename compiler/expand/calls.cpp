#include <algorithm>
#include <iterator>

#include "expand/builtins/call.h"
#include "expand/expander.h"
#include "expand/operators.h"
#include "expand/rejection.h"
#include "expand/tiles.h"

namespace plumbline::compiler {
namespace {

using enum NodeKind;

/// `ct.float16(x)`, `ct.float32("inf")`.
Value construct(Builder& builder, const DType* type, Arguments arguments) {
  constexpr std::array kParameters = {Parameter{"value", Passing::kPositional}};
  Value value = match_arguments(type->name, kParameters, std::move(arguments))[0].value_or(Value());
  if (const auto* text = value.as<std::string>())
    value = Number{parse_scalar(*text, type->is_float())};
  if (!value.is_numeric() || !shape_of(value).empty()) {
    reject("{}() takes a scalar, not {}; astype() converts a tile", type->name, describe(value));
  }
  return convert(builder, value, type);
}

/// Makes a `loop` that runs once of the operations from `first` on, so that `break` can leave them.
Value join_returns(Builder& builder, size_t first, std::vector<Exit> returns,
                   const std::string& name) {
  std::vector<tileir::Operation>& outer = builder.block().operations;
  const auto moved = outer.begin() + static_cast<ptrdiff_t>(first);
  tileir::Region body(1);
  body[0].operations.assign(std::make_move_iterator(moved), std::make_move_iterator(outer.end()));
  outer.erase(moved, outer.end());
  builder.close(body[0]);
  for (Exit& exit : returns) {
    if (exit.block == &builder.block()) exit.block = body.data();
  }
  Joined joined =
      join_exits(builder, returns, "break", std::array{fmt::format("the result of {}()", name)});
  builder.insert(Draft("loop").region(std::move(body)), std::move(joined.results));
  return joined.values.front();
}

}  // namespace

std::vector<Parameter> parameters_of(const Node& definition) {
  std::vector<Parameter> parameters;
  for (const Node* parameter : definition.children[0]->children) {
    parameters.push_back({parameter->text, parameter->passing, parameter->children[1] != nullptr});
  }
  return parameters;
}

Arguments Expander::evaluate_arguments(Nodes nodes) {
  Arguments arguments;
  for (const Node* node : nodes) {
    if (node->kind != kKeyword) {
      std::ranges::move(evaluate_items({&node, 1}), std::back_inserter(arguments.positional));
      continue;
    }
    const Value value = evaluate(*node->children[0]);
    if (!node->text.empty()) {
      arguments.keywords.emplace_back(node->text, value);
      continue;
    }
    const Group* entries = value.as(GroupKind::kDict);
    if (entries == nullptr) reject("'**' takes a dict, not {}", describe(value));
    for (const Value& entry : entries->items()) {
      const auto* key = entry.get<Group>()[0].as<std::string>();
      if (key == nullptr) reject("'**' takes a dict whose keys are strings");
      arguments.keywords.emplace_back(*key, entry.get<Group>()[1]);
    }
  }
  return arguments;
}

Value Expander::evaluate_call(const Node& node) {
  const Value callee = evaluate(*node.children[0]);
  const Nodes given = Nodes(node.children).subspan(1);
  const auto* builtin = callee.as<const Builtin*>();
  if (builtin == nullptr || !(*builtin)->name.starts_with("static_")) {
    return call(callee, evaluate_arguments(given));
  }
  // The message of an assertion that holds is not evaluated.
  if ((*builtin)->name == "static_assert" && given.size() == 2 &&
      evaluate_static(*given[0]) == boolean(true)) {
    return {};
  }
  const bool was_static = std::exchange(active_->is_static, true);
  Arguments arguments = evaluate_arguments(given);
  active_->is_static = was_static;
  return call(callee, std::move(arguments));
}

Value Expander::call(const Value& callee, Arguments arguments) {
  if (const auto* closure = callee.as<const Closure*>())
    return call_closure(**closure, std::move(arguments));
  if (const auto* type = callee.as<const DType*>())
    return construct(builder_, *type, std::move(arguments));
  if (const Group* frozen = callee.as(GroupKind::kFrozenClosure))
    return call_closure(thaw(*frozen), std::move(arguments));
  if (const Group* method = callee.as(GroupKind::kMethod)) {
    arguments.positional.insert(arguments.positional.begin(), (*method)[1]);
    return call((*method)[0], std::move(arguments));
  }
  if (callee.as(GroupKind::kKernelOptions) != nullptr && arguments.positional.size() == 1) {
    return Group(GroupKind::kKernel, {arguments.positional[0], callee});
  }
  if (callee.as(GroupKind::kKernel) != nullptr)
    reject("a kernel is launched, and cannot be called");
  const auto* builtin = callee.as<const Builtin*>();
  if (builtin == nullptr) reject("cannot call {}", describe(callee));
  Call made(**builtin, std::move(arguments), builder_, [&](const Value& function, Values values) {
    return call(function, {std::move(values)});
  });
  return (*builtin)->run(made);
}

/// In the callee's frame.
Scope& Expander::scope_of_call(const Closure& closure, std::vector<std::optional<Value>> given) {
  const Node& definition = *closure.definition;
  SourceModule& module = *closure.scope->module;
  Scope& scope = new_scope(closure.scope, &module, &names_bound_by(*definition.children[1]));
  for (size_t index = 0; index < given.size(); ++index) {
    const Node& parameter = *definition.children[0]->children[index];
    std::optional<Value>& value = given[index];
    if (!value) {
      const Node& written = *parameter.children[1];
      value = closure.is_top_level
                  ? on_host_before(module, definition, [&] { return evaluate(written); })
                  : closure.defaults[index];
      auto* number = std::get_if<Number>(&*value);
      if (number != nullptr && !number->origin.is_known()) {
        number->origin = frames_.at(written.span, [&] { return frames_.origin(); });
      }
    }
    scope.variables[parameter.text] = std::move(*value);
  }
  return scope;
}

Value Expander::call_closure(const Closure& closure, Arguments arguments) {
  const Node& definition = *closure.definition;
  std::vector<std::optional<Value>> given =
      match_arguments(function_name(definition), parameters_of(definition), std::move(arguments));
  frames_.enter_function(closure.scope->module->file, definition);
  Activation activation{.scope = &scope_of_call(closure, std::move(given)),
                        .is_static = active_->is_static};
  Value result = activate(activation, [&] { return run_function(definition); });
  frames_.leave();
  return result;
}

Value Expander::run_function(const Node& definition) {
  const Node& body = *definition.children[1];
  if (definition.kind == kLambda) return result_of_call(evaluate(body));
  const size_t first = builder_.block().operations.size();
  if (execute(body)) leave_function({});
  std::vector<Exit>& returns = active_->returns;
  if (returns.size() == 1 && returns[0].block == &builder_.block()) {
    return returns[0].values[0].value_or(Value());
  }
  return join_returns(builder_, first, std::move(returns), definition.text);
}

void Expander::expand_kernel(const Closure& kernel, std::vector<std::optional<Value>> given) {
  Activation activation{.scope = &scope_of_call(kernel, std::move(given)), .is_kernel = true};
  if (activate(activation, [&] { return execute(*kernel.definition->children[1]); })) {
    builder_.insert_implicit_return();
  }
}

}  // namespace plumbline::compiler
