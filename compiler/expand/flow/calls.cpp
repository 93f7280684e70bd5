#include "expand/flow/calls.h"

#include <algorithm>
#include <iterator>

#include "expand/builtins/call.h"
#include "expand/expressions.h"
#include "expand/flow/branches.h"
#include "expand/flow/closures.h"
#include "expand/flow/managers.h"
#include "expand/flow/statements.h"
#include "expand/flow/variables.h"
#include "expand/names/lookup.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "expand/values/instances.h"
#include "expand/values/objects.h"

namespace plumbline::compiler {
namespace {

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

void add_keywords(const Value& dictionary, Arguments& arguments) {
  const Group* entries = dictionary.as(GroupKind::kDict);
  if (entries == nullptr) reject("'**' takes a dict, not {}", describe(dictionary));
  for (const Value& entry : entries->items()) {
    const auto* key = entry.get<Group>()[0].as<std::string>();
    if (key == nullptr) reject("'**' takes a dict whose keys are strings");
    arguments.keywords.emplace_back(*key, entry.get<Group>()[1]);
  }
}

Arguments evaluate_arguments(Expansion& state, const Nodes& nodes) {
  Arguments arguments;
  for (const Node* node : nodes) {
    const auto* keyword = node->as<ast::Keyword>();
    if (keyword == nullptr) {
      std::ranges::move(evaluate_items(state, {&node, 1}),
                        std::back_inserter(arguments.positional));
    } else if (keyword->name.empty()) {
      add_keywords(evaluate(state, *keyword->value), arguments);
    } else {
      arguments.keywords.emplace_back(keyword->name, evaluate(state, *keyword->value));
    }
  }
  return arguments;
}

/// In the callee's frame.
Value default_argument(Expansion& state, const Closure& closure, size_t index) {
  const Node& definition = *closure.definition;
  const Node& written =
      *definition.get<ast::Function>().parameters[index]->get<ast::Parameter>().default_value;
  Value value = closure.is_top_level ? on_host_before(state, *closure.scope->module, definition,
                                                      [&] { return evaluate(state, written); })
                                     : closure.defaults[index];
  auto* number = std::get_if<Number>(&value);
  if (number != nullptr && !number->origin.is_known()) {
    number->origin = state.frames.at(written.span, [&] { return state.frames.origin(); });
  }
  return value;
}

Scope& scope_of_call(Expansion& state, const Closure& closure,
                     std::vector<std::optional<Value>> given) {
  const auto& function = closure.definition->get<ast::Function>();
  Scope& scope =
      state.new_scope(closure.scope, closure.scope->module, &state.names_bound_by(*function.body));
  for (size_t index = 0; index < given.size(); ++index) {
    std::optional<Value>& value = given[index];
    scope.variables[function.parameters[index]->get<ast::Parameter>().name] =
        value ? std::move(*value) : default_argument(state, closure, index);
  }
  return scope;
}

Value run_function(Expansion& state, const Node& definition) {
  const auto& function = definition.get<ast::Function>();
  mark_entry(state, function);
  if (definition.kind == NodeKind::kLambda) {
    state.frames.at(function.body->span,
                    [&] { return mark_statement(state, *function.body), true; });
    return result_of_call(state, evaluate(state, *function.body));
  }
  Builder& builder = state.builder;
  const size_t first = builder.block().operations.size();
  if (execute(state, *function.body)) leave_function(state, {});
  std::vector<Exit>& returns = state.active->returns;
  if (returns.size() == 1 && returns[0].block == &builder.block()) {
    return returns[0].values[0].value_or(Value());
  }
  return join_returns(builder, first, std::move(returns), function.name);
}

Value call_closure(Expansion& state, const Closure& closure, Arguments arguments) {
  Activation activation{.scope = &enter_call(state, closure, std::move(arguments)),
                        .is_static = state.active->is_static};
  Value result =
      state.activate(activation, [&] { return run_function(state, *closure.definition); });
  state.frames.leave();
  return result;
}

/// Nothing unless it is of a kind that can be called.
std::optional<Value> call_group(Expansion& state, const Group& callee, Arguments& arguments) {
  Values& positional = arguments.positional;
  switch (callee.kind()) {
    case GroupKind::kMethod:
      positional.insert(positional.begin(), callee[1]);
      return call_value(state, callee[0], std::move(arguments));
    case GroupKind::kPartial:
      return call_value(state, callee[0], with_earlier(callee[1], callee[2], std::move(arguments)));
    case GroupKind::kStaticFunction:
      return state.statically([&] { return call_value(state, callee[0], std::move(arguments)); });
    case GroupKind::kManagerFunction:
      return Group(GroupKind::kManager, {callee[0], tuple(positional), keywords_of(arguments)});
    case GroupKind::kKernelOptions:
      if (positional.size() != 1) return std::nullopt;
      return Group(GroupKind::kKernel, {positional[0], callee});
    case GroupKind::kKernel:
      reject("a kernel is launched, and cannot be called");
    default: {
      const std::optional<Value> method = find_special(state, callee, "__call__");
      if (!method) return std::nullopt;
      return state.nested([&] { return call_value(state, *method, std::move(arguments)); });
    }
  }
}

}  // namespace

std::vector<Parameter> parameters_of(const Node& definition) {
  std::vector<Parameter> parameters;
  for (const Node* node : definition.get<ast::Function>().parameters) {
    const auto& parameter = node->get<ast::Parameter>();
    parameters.push_back({parameter.name, parameter.passing, parameter.default_value != nullptr});
  }
  return parameters;
}

Value evaluate_call(Expansion& state, const ast::Call& call) {
  const Value callee = evaluate(state, *call.callee);
  const auto arguments = [&] { return evaluate_arguments(state, call.arguments); };
  const auto* builtin = callee.as<const Builtin*>();
  if (builtin == nullptr || !(*builtin)->name.starts_with("static_"))
    return call_value(state, callee, arguments());
  // The message of an assertion that holds is not evaluated.
  if ((*builtin)->name == "static_assert" && call.arguments.size() == 2 &&
      state.statically([&] { return evaluate(state, *call.arguments[0]); }) == boolean(true)) {
    return {};
  }
  return call_value(state, callee, state.statically(arguments));
}

Value call_value(Expansion& state, const Value& callee, Arguments arguments) {
  if (const Closure* closure = closure_in(state, callee))
    return call_closure(state, *closure, std::move(arguments));
  if (const auto* type = callee.as<const DType*>())
    return construct(state.builder, *type, std::move(arguments));
  if (const auto* type = callee.as<Class*>())
    return instantiate(state, **type, std::move(arguments));
  if (const auto* builtin = callee.as<const Builtin*>()) {
    Call made(**builtin, std::move(arguments), state);
    return (*builtin)->run(made);
  }
  const auto* group = callee.as<Group>();
  std::optional<Value> result =
      group != nullptr ? call_group(state, *group, arguments) : std::nullopt;
  if (!result) reject("cannot call {}", describe(callee));
  return std::move(*result);
}

bool is_callable(Expansion& state, const Value& value) {
  const auto* group = value.as<Group>();
  if (group == nullptr)
    return value.is<const Closure*>() || value.is<const Builtin*>() || value.is<const DType*>() ||
           value.is<Class*>();
  return is_function(value) || group->kind() == GroupKind::kMethod ||
         group->kind() == GroupKind::kPartial || group->kind() == GroupKind::kKernelOptions ||
         group->kind() == GroupKind::kKernel || find_special(state, value, "__call__").has_value();
}

Scope& enter_call(Expansion& state, const Closure& closure, Arguments arguments) {
  const Node& definition = *closure.definition;
  std::vector<std::optional<Value>> given = match_arguments(
      definition.get<ast::Function>().name, parameters_of(definition), std::move(arguments));
  state.frames.enter_function(closure.scope->module->file, definition);
  return scope_of_call(state, closure, std::move(given));
}

void leave_function(Expansion& state, const Value& result) {
  Activation& active = *state.active;
  if (active.is_kernel && !result.is_none())
    reject("a kernel returns nothing, not {}", describe(result));
  // It leaves one loop that runs on the GPU at a time, and returns again after that. So does a
  // kernel, since tileiras before 13.4 refuses a `return` in a loop.
  const auto loop =
      std::ranges::find_if(active.loops.rbegin(), active.loops.rend(),
                           [](const Loop* one) { return one->unrolled_in == nullptr; });
  const bool is_in_loop = loop != active.loops.rend();
  leave_managers(state, is_in_loop ? (*loop)->managers : 0);
  if (active.is_kernel && !is_in_loop) return state.builder.insert(Draft("return"));
  Exit exit = exit_here(state, {});
  if (is_in_loop) {
    exit.values.resize((*loop)->assigned->size());
    exit.values.emplace_back(boolean(true));
  }
  exit.values.emplace_back(result);
  (is_in_loop ? (*loop)->exits : active.returns).push_back(std::move(exit));
}

void expand_kernel_body(Expansion& state, const Closure& kernel,
                        std::vector<std::optional<Value>> given) {
  const auto& function = kernel.definition->get<ast::Function>();
  Activation activation{.scope = &scope_of_call(state, kernel, std::move(given)),
                        .is_kernel = true};
  const auto run = [&] { return mark_entry(state, function), execute(state, *function.body); };
  if (state.activate(activation, run)) state.builder.insert_implicit_return();
}

}  // namespace plumbline::compiler
