#include "expand/values/class_definition.h"

#include <algorithm>

#include "expand/expressions.h"
#include "expand/flow/statements.h"
#include "expand/rejection.h"
#include "expand/values/operators.h"

namespace plumbline::compiler {
namespace {

/// False if plumbc does not know the base.
bool inherit(Class& type, const Value& base) {
  if (const auto* known = base.as<Class*>()) {
    if ((*known)->is_enumeration()) type.kind = (*known)->kind;
    const auto& inherited = (*known)->ancestors;
    // A base that two share comes after both.
    for (const Class* ancestor : inherited) std::erase(type.ancestors, ancestor);
    type.ancestors.insert(type.ancestors.end(), inherited.begin(), inherited.end());
    return true;
  }
  if (base == Value(Library{"enum.IntEnum"})) type.kind = Class::Kind::kIntegerEnumeration;
  if (base == Value(Library{"enum.Enum"})) type.kind = Class::Kind::kEnumeration;
  const auto* host = base.as<HostObject>();
  return host != nullptr
             ? host->name == "object" || host->name == "typing.Generic" || host->name == "abc.ABC"
             : base.is<Library>() && type.is_enumeration();
}

/// Turns an attribute that was just assigned into a member, or an alias of an earlier one.
void add_member(Class& type, std::string_view name) {
  Value& value = type.scope->variables[name];
  if (name.starts_with('_')) return;
  if (value == Value(Library{"enum.auto"})) {
    int64_t highest = 0;
    for (const auto& member : type.members)
      highest = std::max(highest, member.second.as_integer().value_or(0));
    value = integer(Integer{highest} + 1);
  }
  if (!value.is_constant() ||
      (type.kind == Class::Kind::kIntegerEnumeration && !value.as_integer()))
    reject("{}.{} cannot be {}", type.name, name, describe(value));
  const auto same = std::ranges::find_if(
      type.members, [&](const auto& member) { return member.second == value; });
  if (same == type.members.end()) type.members.emplace_back(name, value);
}

/// Within the body the names stand for their values, and afterwards for the members.
void name_members(Class& type) {
  for (auto& [name, value] : type.scope->variables) {
    if (name.starts_with('_')) continue;
    const Value& own = value;
    const auto same = std::ranges::find_if(
        type.members, [&](const auto& member) { return member.second == own; });
    if (same != type.members.end())
      value = Enumerator{&type, static_cast<size_t>(same - type.members.begin())};
  }
}

void run_in_body(Expansion& state, Class& type, const Node& statement) {
  if (statement.kind == NodeKind::kAsyncFunctionDef) return;
  if (const auto* method = statement.as<ast::Function>()) {
    const auto changes_it = [](const Node* one) {
      return last_name(*one) == "setter" || last_name(*one) == "deleter";
    };
    if (std::ranges::none_of(method->decorators, changes_it))
      type.undefined_methods[method->name] = &statement;
    return;
  }
  const auto* annotated = statement.as<ast::AnnAssign>();
  if (annotated != nullptr && annotated->target->kind == NodeKind::kName)
    type.annotations.push_back(annotated);
  execute(state, statement);
  const bool assigns =
      statement.kind == NodeKind::kAssign || (annotated != nullptr && annotated->value != nullptr);
  if (!type.is_enumeration() || !assigns) return;
  for (const std::string_view name : state.names_bound_by(statement))
    state.frames.at(statement.span, [&] { return add_member(type, name), true; });
}

bool option_in(const Group& options, const std::string& name, bool otherwise) {
  const Value* given = find_entry(options, name);
  return given != nullptr ? known_truth(*given).value_or(otherwise) : otherwise;
}

Field field_of(Class& type, std::string_view name, bool is_keyword_only) {
  Field field{.name = name, .is_keyword_only = is_keyword_only};
  const auto given = type.scope->variables.find(name);
  if (given == type.scope->variables.end()) return field;
  const Group* options = given->second.as(GroupKind::kFieldOptions);
  if (options == nullptr) {
    field.default_value = given->second;
    return field;
  }
  if (const Value* value = find_entry(*options, std::string("default")))
    field.default_value = *value;
  if (const Value* value = find_entry(*options, std::string("default_factory")))
    field.factory = *value;
  if (!option_in(*options, "init", true))
    type.obstacle = fmt::format("its field '{}' has init=False", name);
  field.is_keyword_only = option_in(*options, "kw_only", is_keyword_only);
  field.is_compared = option_in(*options, "compare", true);
  field.is_shown = option_in(*options, "repr", true);
  type.scope->variables.erase(given);
  if (field.default_value) type.scope->variables[name] = *field.default_value;
  return field;
}

/// A field of a base keeps its place.
void add_field(Class& type, const Field& field) {
  const auto same = std::ranges::find(type.fields, field.name, &Field::name);
  (same != type.fields.end() ? *same : type.fields.emplace_back()) = field;
}

}  // namespace

Value define_class(Expansion& state, const ast::Class& definition) {
  Class& type = state.classes.emplace_back(Class{definition.name});
  type.ancestors = {&type};
  for (const Node* base : definition.bases) {
    if (base->kind == NodeKind::kKeyword || !inherit(type, evaluate(state, *base)))
      return HostObject{"the class " + definition.name};
  }
  Scope* const outer = state.active->scope;
  type.scope = &state.new_scope(outer, outer->module);
  type.scope->is_of_class = true;
  Activation body{.scope = type.scope, .is_static = true};
  state.activate(body, [&] {
    for (const Node* statement : definition.body->get<ast::Block>().statements)
      run_in_body(state, type, *statement);
    return true;
  });
  name_members(type);
  return decorate(state, &type, definition.decorators);
}

std::optional<Value> find_in_class(Expansion& state, const Class& type, std::string_view name) {
  for (Class* owner : type.ancestors) {
    if (const auto method = owner->undefined_methods.extract(name)) {
      Activation body{.scope = owner->scope, .is_static = true};
      state.frames.enter_host(owner->scope->module->file, method.mapped()->span);
      state.activate(body, [&] { return execute(state, *method.mapped()); });
      state.frames.leave();
    }
    const auto found = owner->scope->variables.find(name);
    if (found != owner->scope->variables.end()) return found->second;
  }
  return std::nullopt;
}

void make_dataclass(Class& type, const Group& options) {
  if (type.is_enumeration())
    reject("{} is an enumeration, and cannot be a dataclass too", type.name);
  type.kind = Class::Kind::kDataclass;
  type.has_equality = option_in(options, "eq", true);
  type.has_order = option_in(options, "order", false);
  type.obstacle.clear();
  for (size_t left = type.ancestors.size(); left > 1; --left) {
    const Class& base = *type.ancestors[left - 1];
    for (const Field& field : base.fields) add_field(type, field);
    if (base.kind == Class::Kind::kDataclass && !base.obstacle.empty())
      type.obstacle = base.obstacle;
  }
  bool is_keyword_only = option_in(options, "kw_only", false);
  for (const ast::AnnAssign* annotated : type.annotations) {
    const std::string_view form = last_name(*annotated->annotation);
    if (form == "KW_ONLY") is_keyword_only = true;
    if (form == "InitVar") type.obstacle = "it has an InitVar";
    if (form != "KW_ONLY" && form != "ClassVar")
      add_field(type, field_of(type, annotated->target->get<ast::Name>().name, is_keyword_only));
  }
  const auto makes_itself = [](const Class* one) { return one->defines("__new__"); };
  if (!option_in(options, "init", true) || type.defines("__init__") ||
      std::ranges::any_of(type.ancestors, makes_itself))
    type.obstacle = "it has an __init__ or a __new__ of its own";
  if (!option_in(options, "frozen", false))
    type.obstacle = "it lacks frozen=True, and no value can change";
}

}  // namespace plumbline::compiler
