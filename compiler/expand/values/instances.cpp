#include "expand/values/instances.h"

#include <algorithm>
#include <array>

#include "expand/flow/calls.h"
#include "expand/rejection.h"
#include "expand/values/object_operators.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"

namespace plumbline::compiler {
namespace {

Value member_with_value(Expansion& state, Class& type, Arguments arguments) {
  constexpr std::array kParameters = {Parameter{"value"}};
  Value value = match_arguments(type.name, kParameters, std::move(arguments))[0].value_or(Value());
  if (value.is<Enumerator>() && value.get<Enumerator>().type == &type) return value;
  if (!value.is_constant()) reject("{}() takes a constant, not {}", type.name, describe(value));
  for (size_t index = 0; index < type.members.size(); ++index) {
    if (known_truth(compare_objects(state, "==", type.members[index].second, value)) == true)
      return Enumerator{&type, index};
  }
  reject("{} is the value of no member of {}", describe(value), type.name);
}

}  // namespace

Value instantiate(Expansion& state, Class& type, Arguments arguments) {
  if (type.is_enumeration()) return member_with_value(state, type, std::move(arguments));
  if (!type.obstacle.empty())
    reject("the class {} can have no instance: {}", type.name, type.obstacle);
  std::vector<Parameter> parameters;
  parameters.reserve(type.fields.size());
  for (const Field& field : type.fields)
    parameters.push_back({field.name, field.is_keyword_only ? Passing::kKeyword : Passing::kEither,
                          field.default_value || field.factory});
  std::vector<std::optional<Value>> given =
      match_arguments(type.name, parameters, std::move(arguments));
  Values items = {&type};
  for (size_t index = 0; index < given.size(); ++index) {
    const Field& field = type.fields[index];
    if (!given[index] && field.factory)
      given[index] = state.nested([&] { return call_value(state, *field.factory, {}); });
    items.push_back(given[index].value_or(field.default_value.value_or(Value())));
  }
  Value instance = Group(GroupKind::kInstance, std::move(items));
  call_special(state, instance, "__post_init__", {});
  return instance;
}

Value replace_fields(Expansion& state, const Group& instance, const Group& changes) {
  Class& type = class_of_instance(instance);
  Values entries;
  for (const Field& field : type.fields)
    entries.push_back(tuple({std::string(field.name), instance[entries.size() + 1]}));
  entries.insert(entries.end(), changes.items().begin(), changes.items().end());
  return instantiate(state, type, with_earlier(tuple({}), dictionary_of(entries), {}));
}

}  // namespace plumbline::compiler
