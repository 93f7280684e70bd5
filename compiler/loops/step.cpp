#include "loops/step.h"

#include <algorithm>

#include "loops/numbers.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

using tileir::TypeKind;
using tileir::ValueId;

struct ElementLayout {
  Type type;
  const tileir::TypeInfo* format;
  size_t size = 1;
};

ElementLayout layout_of(const tileir::Module& module, const tileir::Type& tile) {
  if (tile.kind != TypeKind::kTile)
    fail("a {} stands where a tile must", tileir::type_info(tile.kind).name);
  const tileir::Type& item = module.types[tile.element];
  const bool is_pointer = item.kind == TypeKind::kPointer;
  const tileir::TypeInfo& format =
      tileir::type_info(is_pointer ? module.types[item.element].kind : item.kind);
  ElementLayout layout{storage_of(format), &format};
  if (is_pointer) layout.type = (layout.type == kBool ? kI8 : layout.type).pointer();
  for (const int64_t extent : tile.shape) {
    layout.size *= extent;
    if (extent <= 0 || extent > INT32_MAX || layout.size > INT32_MAX)
      fail("a tile has an impossible shape");
  }
  return layout;
}

void nest(Writer& out, std::span<const int64_t> shape, Expressions& coordinates,
          const std::function<void(const Expressions&)>& body) {
  if (shape.empty()) return body(coordinates);
  out.repeat(shape.front(), [&](const Expression& coordinate) {
    coordinates.push_back(coordinate);
    nest(out, shape.subspan(1), coordinates, body);
    coordinates.pop_back();
  });
}

}  // namespace

Expression Tile::at(const Expressions& coordinates) const {
  if (coordinates.size() != shape.size()) fail("its tiles differ in rank");
  Expression index = number(kI32, 0);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1) index = with(Op::kMultiply, index, shape[axis]) + coordinates[axis];
  }
  return (*this)[index];
}

const Tile& Values::tile(ValueId value) const {
  const auto found = tiles.find(value);
  if (found == tiles.end()) fail("an operand is not a tile");
  return found->second;
}

const Tile& Values::define(ValueId value) {
  const ElementLayout layout = layout_of(module, type_of(value));
  return tiles
      .insert_or_assign(
          value, Tile{out.variable(layout.type, layout.size), type_of(value).shape, layout.format})
      .first->second;
}

const Tile& Values::define_parameter(ValueId value, std::string name) {
  const ElementLayout layout = layout_of(module, type_of(value));
  if (layout.size != 1) fail("a parameter is not a scalar");
  return tiles
      .emplace(value, Tile{out.parameter(layout.type, std::move(name)), type_of(value).shape,
                           layout.format})
      .first->second;
}

std::vector<Tile> Values::tiles_of(std::span<const ValueId> values) const {
  std::vector<Tile> found;
  for (const ValueId value : values) {
    if (type_of(value).kind != TypeKind::kToken) found.push_back(tile(value));
  }
  return found;
}

std::vector<Tile> Values::define_all(std::span<const ValueId> values) {
  for (const ValueId value : values) {
    if (type_of(value).kind != TypeKind::kToken) define(value);
  }
  return tiles_of(values);
}

bool Step::has_field(std::string_view field) const {
  return std::ranges::count(operation.spec->fields, field, &tileir::FieldSpec::name) > 0;
}

std::span<const ValueId> Step::ids(std::string_view field) const {
  const auto* list = std::get_if<std::vector<ValueId>>(&operation.field(field));
  return list != nullptr ? std::span(*list) : std::span<const ValueId>();
}

const Tile* Step::operand_if_any(std::string_view field) const {
  return ids(field).empty() ? nullptr : &values.tile(ids(field).front());
}

const Tile& Step::operand(std::string_view field) const {
  const Tile* tile = operand_if_any(field);
  if (tile == nullptr) fail("it has no {}", field);
  return *tile;
}

std::vector<Tile> Step::operands() const {
  std::vector<Tile> tiles;
  for (const tileir::FieldSpec& field : operation.spec->fields) {
    if (field.holds_operands())
      std::ranges::move(values.tiles_of(ids(field.name)), std::back_inserter(tiles));
  }
  return tiles;
}

const View& Step::view(std::string_view field) const {
  const auto found =
      ids(field).empty() ? values.views.end() : values.views.find(ids(field).front());
  if (found == values.views.end()) fail("its {} is not a view", field);
  return found->second;
}

uint64_t Step::integer(std::string_view field) const {
  const auto* value = std::get_if<uint64_t>(&operation.field(field));
  return value != nullptr
             ? *value
             : operation.spec->fields[operation.spec->field_index(field)].default_value;
}

std::string_view Step::choice(std::string_view field) const {
  if (!has_field(field)) return "";
  return operation.spec->fields[operation.spec->field_index(field)].enumeration->values.at(
      integer(field));
}

bool Step::flag(std::string_view flag_name) const {
  if (!has_field("flags")) return false;
  const std::vector<std::string_view>& names =
      operation.spec->fields[operation.spec->field_index("flags")].flag_names;
  const auto found = std::ranges::find(names, flag_name);
  return found != names.end() && (integer("flags") >> (found - names.begin()) & 1) != 0;
}

const std::string& Step::text(std::string_view field) const {
  return values.module.strings[std::get<tileir::StringId>(operation.field(field))];
}

void for_each_element(Writer& out, std::span<const int64_t> shape,
                      const std::function<void(const Expressions&)>& body) {
  Expressions coordinates;
  nest(out, shape, coordinates, body);
}

void fill(Writer& out, const Tile& target,
          const std::function<Expression(const Expression&)>& value) {
  out.repeat(target.size(),
             [&](const Expression& index) { out.assign(target[index], value(index)); });
}

void copy(Writer& out, const Tile& target, const Tile& source) {
  if (target.size() != source.size()) fail("its tiles differ in size");
  if (target.variable->name != source.variable->name)
    fill(out, target, [&](const Expression& index) { return source[index]; });
}

}  // namespace plumbline::compiler::loops
