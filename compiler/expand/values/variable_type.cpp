#include "expand/values/variable_type.h"

#include <algorithm>

#include "expand/operations/tiles.h"
#include "expand/values/class.h"

namespace plumbline::compiler {
namespace {

using Members = std::vector<std::pair<std::string, Value>>;

/// The greatest number of the values in one variable. A long table of constants is of no use in a
/// debugger.
constexpr size_t kLeafLimit = 256;

bool fits_a_tile(const Number& number) {
  if (number.dtype != nullptr) return number.dtype->bits() >= 8;
  return is_real(number.scalar) ||
         (to_integer(number.scalar) >= INT64_MIN && to_integer(number.scalar) <= UINT64_MAX);
}

/// Each member has its own value as its number if all are small integers, and else its place.
VariableType enumeration_type(const Enumerator& chosen, Values& leaves) {
  const auto& members = chosen.type->members;
  const bool has_numbers = std::ranges::all_of(members, [](const auto& member) {
    const int64_t number = member.second.as_integer().value_or(INT64_MAX);
    return number >= INT32_MIN && number <= INT32_MAX;
  });
  VariableType type{VariableType::Kind::kEnumeration, chosen.type->name, dtype("i32")};
  for (const auto& [name, value] : members)
    type.enumerators.emplace_back(
        name, has_numbers ? value.as_integer().value_or(0) : std::ssize(type.enumerators));
  leaves.emplace_back(Number{Integer{type.enumerators[chosen.index].second}, type.dtype});
  return type;
}

std::optional<VariableType> struct_type(std::string name, const Members& members, Values& leaves) {
  VariableType type{VariableType::Kind::kStruct, std::move(name)};
  for (const auto& [member, value] : members) {
    if (std::optional<VariableType> own = variable_type_of(value, leaves))
      type.members.push_back({member, std::move(*own)});
  }
  return type.members.empty() ? std::nullopt : std::optional(std::move(type));
}

VariableType array_type(const Group& array, Values& leaves) {
  VariableType type{
      VariableType::Kind::kStruct, "Array", nullptr, {}, {{"data", {.dtype = dtype_of(array[0])}}}};
  type.is_array = true;
  leaves.push_back(array[0]);
  for (const auto& [name, index] : {std::pair("shape", 1), {"strides", 2}}) {
    const Values& extents = array[index].get<Group>().items();
    if (extents.empty()) break;
    // A constant extent may be a plain number, beside others of 64 bits.
    const bool is_wide =
        std::ranges::any_of(extents, [](const Value& one) { return dtype_of(one)->bits() == 64; });
    type.members.push_back({name,
                            {VariableType::Kind::kScalars,
                             "",
                             dtype(is_wide ? "i64" : "i32"),
                             {std::ssize(extents)}}});
    leaves.insert(leaves.end(), extents.begin(), extents.end());
  }
  return type;
}

std::optional<VariableType> group_type(const Group& group, Values& leaves) {
  Members members;
  switch (group.kind()) {
    case GroupKind::kTuple:
    case GroupKind::kList:
      for (const Value& item : group.items())
        members.emplace_back("f" + std::to_string(members.size()), item);
      return struct_type("tuple", members, leaves);
    case GroupKind::kInstance:
      for (const Field& field : class_of_instance(group).fields)
        members.emplace_back(field.name, group[members.size() + 1]);
      return struct_type(class_of_instance(group).name, members, leaves);
    case GroupKind::kArray:
    case GroupKind::kMulticastArray:
      return array_type(group, leaves);
    case GroupKind::kArrayList:
      return struct_type("ArrayList", {{"table", group[0]}, {"length", group[1]}}, leaves);
    case GroupKind::kTiledView:
      return struct_type("TiledView", {{"array", group[0]}}, leaves);
    case GroupKind::kRawMemory:
      return struct_type("RawArrayMemory", {{"data", group[0]}}, leaves);
    case GroupKind::kRange:
    case GroupKind::kSlice:
      return struct_type(group.kind() == GroupKind::kRange ? "range" : "slice",
                         {{"start", group[0]}, {"stop", group[1]}, {"step", group[2]}}, leaves);
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<VariableType> variable_type_of(const Value& value, Values& leaves) {
  if (const auto* chosen = value.as<Enumerator>()) return enumeration_type(*chosen, leaves);
  if (const auto* group = value.as<Group>())
    return group->weight() <= kLeafLimit ? group_type(*group, leaves) : std::nullopt;
  if (!value.is<Tile>() && !(value.is<Number>() && fits_a_tile(value.get<Number>())))
    return std::nullopt;
  leaves.push_back(value);
  return VariableType{.dtype = dtype_of(value), .shape = shape_of(value)};
}

}  // namespace plumbline::compiler
