#include "expand/builtins/python_objects.h"

#include <algorithm>
#include <array>

#include "expand/builtins/library.h"
#include "expand/flow/calls.h"
#include "expand/rejection.h"
#include "expand/values/class_definition.h"
#include "expand/values/instances.h"
#include "expand/values/object_operators.h"
#include "expand/values/objects.h"
#include "expand/values/strings.h"
#include "support/text.h"

namespace plumbline::compiler::builtin {
namespace {

/// plumbc knows nothing of another library's objects, so any answer would be a guess.
void require_known(const Call& call, const Value& value) {
  if (value.is<HostObject>()) reject("{}() cannot tell of {}", call.name(), describe(value));
}

bool is_of_class(const Value& value, const Class* type) {
  if (const auto* chosen = value.as<Enumerator>()) return contains(chosen->type->ancestors, type);
  const Group* instance = value.as(GroupKind::kInstance);
  return instance != nullptr && contains(class_of_instance(*instance).ancestors, type);
}

bool is_instance(const Value& value, const Value& type) {
  if (const Group* types = type.as(GroupKind::kTuple)) {
    return std::ranges::any_of(types->items(),
                               [&](const Value& each) { return is_instance(value, each); });
  }
  if (const auto* own = type.as<Class*>()) return is_of_class(value, *own);
  std::string_view name;
  if (const auto* function = type.as<const Builtin*>()) name = (*function)->name;
  if (const auto* library = type.as<Library>()) name = library->name;
  const Value plain = as_plain(value);
  const auto* number = plain.as<Number>();
  if (name == "builtins.bool")
    return number != nullptr && std::holds_alternative<bool>(number->scalar);
  if (name == "builtins.int") return number != nullptr && !is_real(number->scalar);
  if (name == "builtins.float") return number != nullptr && is_real(number->scalar);
  if (name == "builtins.str") return is_text(value);
  if (name == "builtins.tuple") return value.as(GroupKind::kTuple) != nullptr;
  if (name == "builtins.list") return value.as(GroupKind::kList) != nullptr;
  if (name == "builtins.dict") return value.as(GroupKind::kDict) != nullptr;
  if (name == "enum.Enum") return value.is<Enumerator>() || value.is<EnumMember>();
  if (name == "cuda.tile.MulticastArray") return value.as(GroupKind::kMulticastArray) != nullptr;
  if (name == "cuda.tile.TiledView") return value.as(GroupKind::kTiledView) != nullptr;
  if (name == "kernel") return value.as(GroupKind::kKernel) != nullptr;
  if (name == "cuda.tile.Array") return value.as(GroupKind::kArray) != nullptr;
  if (name == "cuda.tile.Tile") return value.is<Tile>();
  if (name == "cuda.tile.DType") return value.is<const DType*>();
  reject("isinstance() cannot test for {}", describe(type));
}

}  // namespace

Value instance_test(Call& call) {
  return boolean(is_instance(call["x"], call["type"]));
}

Value callable_test(Call& call) {
  require_known(call, call["x"]);
  return boolean(is_callable(call.state(), call["x"]));
}

Value type_of(Call& call) {
  if (holds_object(call["x"]) && call["x"].as_sequence() == nullptr)
    return get_attribute(call.state(), call["x"], "__class__");
  for (const char* name : {"bool", "int", "float", "str", "tuple", "list", "dict"}) {
    Value type = find_builtin("builtins", name);
    if (is_instance(call["x"], type)) return type;
  }
  return HostObject{"the type of " + describe(call["x"])};
}

Value attribute_by_name(Call& call) {
  if (call.name() == "getattr" && !call.was_given("default"))
    return get_attribute(call.state(), call["x"], call.text("name"));
  const std::optional<Value> found = find_attribute(call.state(), call["x"], call.text("name"));
  if (found) require_known(call, *found);
  return call.name() == "hasattr" ? boolean(found.has_value()) : found.value_or(call["default"]);
}

Value wrap_function(Call& call) {
  using Wrapper = std::pair<std::string_view, GroupKind>;
  static constexpr auto kWrappers =
      std::to_array<Wrapper>({{"classmethod", GroupKind::kClassMethod},
                              {"staticmethod", GroupKind::kStaticMethod},
                              {"contextmanager", GroupKind::kManagerFunction},
                              {"static_def", GroupKind::kStaticFunction}});
  const auto* wrapper = std::ranges::find(kWrappers, call.name(), &Wrapper::first);
  return Group(wrapper != kWrappers.end() ? wrapper->second : GroupKind::kProperty,
               {call["function"]});
}

Value partial(Call& call) {
  return Group(GroupKind::kPartial, {call["function"], call["arguments"], call["keywords"]});
}

Value dataclass(Call& call) {
  if (!call.has("type"))
    return Group(GroupKind::kPartial,
                 {find_builtin("dataclasses", "dataclass"), tuple({}), call["options"]});
  if (const auto* type = call["type"].as<Class*>()) {
    make_dataclass(**type, call["options"].get<Group>());
  } else if (!call["type"].is<HostObject>()) {
    call.expected("type", "a class");
  }
  return call["type"];
}

Value dataclass_field(Call& call) {
  return Group(GroupKind::kFieldOptions, call["options"].get<Group>().items());
}

Value dataclass_replace(Call& call) {
  return replace_fields(call.state(),
                        call.group("x", GroupKind::kInstance, "an instance of a dataclass"),
                        call["changes"].get<Group>());
}

Value dataclass_test(Call& call) {
  require_known(call, call["x"]);
  const auto* type = call["x"].as<Class*>();
  return boolean(type != nullptr ? (*type)->kind == Class::Kind::kDataclass
                                 : call["x"].as(GroupKind::kInstance) != nullptr);
}

Value operator_function(Call& call) {
  using Operator = std::pair<std::string_view, std::string_view>;
  static constexpr auto kOperators = std::to_array<Operator>(
      {{"add", "+"},       {"sub", "-"},    {"mul", "*"},  {"matmul", "@"},  {"truediv", "/"},
       {"floordiv", "//"}, {"mod", "%"},    {"pow", "**"}, {"lshift", "<<"}, {"rshift", ">>"},
       {"and_", "&"},      {"or_", "|"},    {"xor", "^"},  {"neg", "-"},     {"pos", "+"},
       {"invert", "~"},    {"not_", "not"}, {"eq", "=="},  {"ne", "!="},     {"lt", "<"},
       {"le", "<="},       {"gt", ">"},     {"ge", ">="},  {"is_", "is"},    {"is_not", "is not"}});
  if (call.name() == "getitem") return get_item(call.state(), call["x"], call["y"]);
  const auto* found = std::ranges::find(kOperators, call.name(), &Operator::first);
  if (!call.was_given("y")) return apply_unary(call.state(), found->second, call["x"]);
  const bool compares = found >= std::ranges::find(kOperators, "eq", &Operator::first);
  return (compares ? compare_objects : apply_binary)(call.state(), found->second, call["x"],
                                                     call["y"]);
}

}  // namespace plumbline::compiler::builtin
