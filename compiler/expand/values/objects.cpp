#include "expand/values/objects.h"

#include <algorithm>

#include "expand/flow/calls.h"
#include "expand/names/lookup.h"
#include "expand/rejection.h"
#include "expand/values/class_definition.h"
#include "expand/values/members.h"
#include "expand/values/operators.h"
#include "expand/values/strings.h"

namespace plumbline::compiler {
namespace {

/// Null unless the program defines its class.
Class* own_class_of(const Value& object) {
  if (const auto* chosen = object.as<Enumerator>()) return chosen->type;
  const Group* instance = object.as(GroupKind::kInstance);
  return instance != nullptr ? &class_of_instance(*instance) : nullptr;
}

/// Null unless it is a function of the program, or a kernel.
const Closure* function_under(const Value& object) {
  if (const auto* closure = object.as<const Closure*>()) return *closure;
  const bool wraps_one = is_function(object) || object.as(GroupKind::kKernel) != nullptr;
  return wraps_one ? function_under(object.get<Group>()[0]) : nullptr;
}

/// An attribute of a class, as `object` has it. That is the class itself, or one of its objects.
std::optional<Value> attribute_through(Expansion& state, Class& type, const Value& object,
                                       std::string_view name) {
  std::optional<Value> found = find_in_class(state, type, name);
  if (!found) return found;
  if (const Group* method = found->as(GroupKind::kStaticMethod)) return (*method)[0];
  if (const Group* method = found->as(GroupKind::kClassMethod))
    return Group(GroupKind::kMethod, {(*method)[0], &type});
  if (object.is<Class*>()) return found;
  if (const Group* property = found->as(GroupKind::kProperty))
    return call_value(state, (*property)[0], {{object}});
  return is_function(*found) ? Group(GroupKind::kMethod, {*found, object}) : *found;
}

std::optional<Value> own_attribute(const Value& object, Class& type, std::string_view name) {
  if (name == "__class__") return &type;
  if (const auto* chosen = object.as<Enumerator>()) {
    if (name == "name") return std::string(type.members[chosen->index].first);
    return name == "value" ? std::optional(type.members[chosen->index].second) : std::nullopt;
  }
  const auto field = std::ranges::find(type.fields, name, &Field::name);
  if (field == type.fields.end()) return std::nullopt;
  return object.get<Group>()[field - type.fields.begin() + 1];
}

/// Nothing for a value that the program's classes do not decide on.
std::optional<Value> own_text(Expansion& state, const Value& value, bool is_repr) {
  const Class* type = own_class_of(value);
  if (type == nullptr) return std::nullopt;
  std::optional<Value> text = is_repr ? std::nullopt : call_special(state, value, "__str__", {});
  if (!text && (is_repr || !type->is_enumeration()))
    text = call_special(state, value, "__repr__", {});
  if (text && !is_text(*text))
    reject("the text of {} is a string, not {}", describe(value), describe(*text));
  if (text) return text;
  if (const auto* chosen = value.as<Enumerator>()) {
    if (!is_repr) return describe(as_plain(value));
    return concatenate({"<" + describe(value) + ": ", to_repr(type->members[chosen->index].second),
                        std::string(">")});
  }
  Values parts = {type->name + "("};
  for (size_t index = 0; index < type->fields.size(); ++index) {
    if (!type->fields[index].is_shown) continue;
    parts.emplace_back(
        fmt::format("{}{}=", parts.size() > 1 ? ", " : "", type->fields[index].name));
    parts.push_back(text_of(state, value.get<Group>()[index + 1], true));
  }
  parts.emplace_back(std::string(")"));
  return concatenate(parts);
}

}  // namespace

bool holds_object(const Value& value) {
  const Group* sequence = value.as_sequence();
  return sequence != nullptr ? std::ranges::any_of(sequence->items(), holds_object)
                             : own_class_of(value) != nullptr;
}

bool is_function(const Value& value) {
  return value.is<const Closure*>() || value.as(GroupKind::kFrozenClosure) != nullptr ||
         value.as(GroupKind::kManagerFunction) != nullptr ||
         value.as(GroupKind::kStaticFunction) != nullptr;
}

Value as_plain(const Value& value) {
  if (!holds_object(value)) return value;
  if (const Group* sequence = value.as_sequence()) {
    Values items;
    for (const Value& item : sequence->items()) items.push_back(as_plain(item));
    return Group(sequence->kind(), std::move(items));
  }
  const auto* chosen = value.as<Enumerator>();
  const bool is_number =
      chosen != nullptr && chosen->type->kind == Class::Kind::kIntegerEnumeration;
  return is_number ? chosen->type->members[chosen->index].second : value;
}

std::optional<Value> find_attribute(Expansion& state, const Value& object, std::string_view name) {
  if (const auto* module = object.as<SourceModule*>()) return find_in_module(state, **module, name);
  if (const auto* type = object.as<Class*>())
    return name == "__name__" ? (*type)->name : attribute_through(state, **type, object, name);
  if (Class* type = own_class_of(object)) {
    const std::optional<Value> own = own_attribute(object, *type, name);
    return own ? own : attribute_through(state, *type, object, name);
  }
  if (const Closure* function = function_under(object)) {
    const auto assigned = state.function_attributes.find({function, std::string(name)});
    if (assigned != state.function_attributes.end()) return assigned->second;
    if (name == "__name__") return function->definition->get<ast::Function>().name;
  }
  return builtin_attribute(object, name);
}

Value get_attribute(Expansion& state, const Value& object, std::string_view name) {
  if (std::optional<Value> found = find_attribute(state, object, name)) return std::move(*found);
  if (const auto* library = object.as<Library>()) reject("{} has no '{}'", library->name, name);
  if (const auto* module = object.as<SourceModule*>())
    reject("{} has no '{}'",
           (*module)->is_package ? (*module)->directory.string() : (*module)->file.path, name);
  reject("the attribute '{}' of {} is not known", name, describe(object));
}

bool set_attribute(Expansion& state, const Value& object, std::string_view name,
                   const Value& value) {
  const Closure* function = state.frames.is_on_host() ? function_under(object) : nullptr;
  if (function != nullptr) state.function_attributes[{function, std::string(name)}] = value;
  return function != nullptr;
}

std::optional<Value> find_special(Expansion& state, const Value& object, std::string_view name) {
  Class* type = own_class_of(object);
  return type != nullptr ? attribute_through(state, *type, object, name) : std::nullopt;
}

std::optional<Value> call_special(Expansion& state, const Value& object, std::string_view name,
                                  Values arguments) {
  const std::optional<Value> method = find_special(state, object, name);
  if (!method) return std::nullopt;
  Value result = state.nested([&] { return call_value(state, *method, {std::move(arguments)}); });
  return result == Value(Library{"NotImplemented"}) ? std::nullopt
                                                    : std::optional(std::move(result));
}

Value get_item(Expansion& state, const Value& object, const Value& index) {
  if (std::optional<Value> item = call_special(state, object, "__getitem__", {index}))
    return std::move(*item);
  if (const auto* type = object.as<Class*>()) {
    // A generic class with its type arguments is the class.
    if (!(*type)->is_enumeration()) return object;
    const auto* name = index.as<std::string>();
    const std::optional<Value> member =
        name != nullptr ? find_in_class(state, **type, *name) : std::nullopt;
    if (!member || !member->is<Enumerator>())
      reject("{} has no member {}", (*type)->name, describe(index));
    return *member;
  }
  return subscript(state.builder, object,
                   object.as_sequence() != nullptr ? as_plain(index) : index);
}

Value text_of(Expansion& state, const Value& value, bool is_repr) {
  const OwnText own = [&](const Value& part, bool as_repr) {
    return own_text(state, part, as_repr);
  };
  return is_repr ? to_repr(value, own) : to_str(value, own);
}

}  // namespace plumbline::compiler
