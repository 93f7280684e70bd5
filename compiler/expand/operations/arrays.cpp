#include "expand/operations/arrays.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "expand/operations/tiles.h"
#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

using tileir::AttributeKind;
using tileir::TypeKind;

constexpr uint64_t kAlignmentBytes = 16;
/// In Tile IR's `pointer_kind`.
constexpr uint64_t kMulticastPointer = 2;

tileir::ValueId multicast_pointer(Builder& builder, const Array& array) {
  builder.require(tileir::kV13_5, "a multicast array");
  const tileir::TypeId pointer =
      builder.tables().type({.kind = TypeKind::kPointer,
                             .element = builder.element_type(array.element()),
                             .pointer_kind = kMulticastPointer});
  const tileir::ValueId result =
      builder.new_value(builder.tables().type({.kind = TypeKind::kTile, .element = pointer}));
  builder.insert(Draft("ptr_to_ptr", {array.pointer.id}), {result});
  return result;
}

Tile assume(Builder& builder, const Tile& scalar, tileir::Attribute predicate) {
  return builder.tile(Draft("assume", {scalar.id}).set("predicate", std::move(predicate)),
                      scalar.dtype);
}

Tile assume_not_negative(Builder& builder, const Tile& scalar) {
  return assume(builder, scalar, {.kind = AttributeKind::kBounded, .first = 0});
}

/// A positive constant goes into the type, and anything else is an operand.
Shape static_extents(Builder& builder, const Values& extents, ValueIds& dynamic) {
  Shape known;
  for (const Value& extent : extents) {
    const int64_t number = extent.as_integer().value_or(0);
    known.push_back(number > 0 ? number : tileir::kDynamicExtent);
    if (number <= 0) dynamic.push_back(to_tile(builder, extent).id);
  }
  return known;
}

tileir::Type view_type(const Tiling& tiling, tileir::TypeId tensor) {
  tileir::Type type{.kind = TypeKind::kPartitionView, .element = tensor, .shape = tiling.tile};
  const std::vector<std::string_view>& paddings = tileir::enumeration("padding").values;
  if (const auto found = std::ranges::find(paddings, tiling.padding); found != paddings.end()) {
    type.padding = found - paddings.begin();
  }
  if (tiling.sparse_axis) {
    type.kind = TypeKind::kGatherScatterView;
    type.sparse_dimension = *tiling.sparse_axis;
    return type;
  }
  type.dimension_map = tiling.order;
  if (tiling.order.empty()) {
    type.dimension_map.resize(tiling.tile.size());
    std::iota(type.dimension_map.begin(), type.dimension_map.end(), 0);
  }
  if (!tiling.steps.empty() && tiling.steps != tiling.tile) {
    type.kind = TypeKind::kStridedView;
    type.strides = tiling.steps;
  }
  return type;
}

}  // namespace

Array Array::from(const Group& group) {
  return {group[0].get<Tile>(), group[1].get<Group>().items(), group[2].get<Group>().items(),
          group.kind() == GroupKind::kMulticastArray};
}

Value Array::value() const {
  return Group(is_multicast ? GroupKind::kMulticastArray : GroupKind::kArray,
               {pointer, tuple(shape), tuple(strides)});
}

const DType* Array::index_dtype() const {
  return shape.empty() ? dtype("i32") : dtype_of(shape.front());
}

Tile assume_divisible(Builder& builder, const Tile& scalar, uint64_t divisor) {
  if (divisor == 1) return scalar;
  return assume(builder, scalar, {.kind = AttributeKind::kDivBy, .value = divisor});
}

Array assume_layout(Builder& builder, const ArrayLayout& layout, const std::vector<Tile>& parts) {
  const size_t rank = layout.shape.size();
  const uint64_t alignment = layout.is_aligned ? kAlignmentBytes : 1;
  const uint64_t row_alignment = layout.is_aligned ? alignment * 8 / layout.element->bits() : 1;
  Array array{.pointer = assume_divisible(builder, parts[0], alignment),
              .is_multicast = layout.is_multicast};
  for (size_t axis = 0; axis < rank; ++axis) {
    const Tile& stride = parts[1 + rank + axis];
    array.shape.push_back(layout.shape[axis] == tileir::kDynamicExtent
                              ? Value(assume_not_negative(builder, parts[1 + axis]))
                              : Number{Integer{layout.shape[axis]}, layout.index});
    array.strides.push_back(
        layout.is_aligned && axis + 1 == rank
            ? Value(Number{Integer{1}, layout.index})
            : assume_divisible(builder, assume_not_negative(builder, stride), row_alignment));
  }
  return array;
}

Value load_from_list(Builder& builder, const Group& list, const Value& index) {
  if (!shape_of(index).empty() || !dtype_of(index)->is_integer()) {
    reject("an index of a list of arrays is an integer scalar, not {}", describe(index));
  }
  if (index.as_integer().value_or(0) < 0) reject("an index of a list of arrays is not negative");
  // The table has a row of 64-bit words for each array, in the order of an array's parameters.
  const auto& layout = list[2].get<ArrayLayout>();
  const size_t words = 1 + 2 * layout.shape.size();
  const Array table{list[0].get<Tile>(), {list[1], integer(words)}, {integer(words), integer(1)}};
  const Shape row_shape = {1, static_cast<int64_t>(std::bit_ceil(words))};
  const DType* word = table.element();
  const DType* small = dtype("i32");

  const tileir::ValueId zero = builder.constant(Integer{0}, small).id;
  Draft load("load_view_tko", {make_view(builder, table, {row_shape})});
  load.set("index", ValueIds{to_tile(builder, index, small, {}).id, zero});
  const Tile row = insert_access(builder, load, word, row_shape).get<Tile>();

  std::vector<Tile> parts;
  for (size_t column = 0; column < words; ++column) {
    Draft extract("extract", {row.id});
    extract.set("indices", ValueIds{zero, builder.constant(Integer{column}, small).id});
    const Tile part = reshape(builder, builder.tile(std::move(extract), word, {1, 1}), {});
    parts.push_back(column == 0
                        ? builder.tile(Draft("int_to_ptr", {part.id}), pointer_to(layout.element))
                        : to_tile(builder, part, layout.index, {}));
  }
  return assume_layout(builder, layout, parts).value();
}

tileir::ValueId make_view(Builder& builder, const Array& array, const Tiling& tiling) {
  if (!array.element()->is_float() && tiling.padding != "undetermined" &&
      tiling.padding != "zero") {
    reject("the padding {} is for floats, not {}", tiling.padding, array.element()->text());
  }
  const auto is_unit = [](const Value& stride) { return stride.as_integer() == 1; };
  if (array.element()->bits() < 8 && std::ranges::count_if(array.strides, is_unit) != 1) {
    reject("an array of {} needs one stride that is known to be 1, as with ':aligned'",
           array.element()->text());
  }
  // Rejects a shape that no tile can have.
  builder.tile_type(array.element(), tiling.tile);
  ValueIds extents;
  ValueIds strides;
  const tileir::TypeId tensor_type = builder.tables().type(
      {.kind = TypeKind::kTensorView,
       .element = builder.element_type(array.element()),
       .shape = static_extents(builder, array.shape, extents),
       .strides = static_extents(builder, array.strides, strides),
       .pointer_kind = array.is_multicast ? std::optional(kMulticastPointer) : std::nullopt});
  const tileir::ValueId base =
      array.is_multicast ? multicast_pointer(builder, array) : array.pointer.id;
  const tileir::ValueId tensor = builder.new_value(tensor_type);
  builder.insert(Draft("make_tensor_view", {base})
                     .set("dynamic_shape", std::move(extents))
                     .set("dynamic_strides", std::move(strides)),
                 {tensor});

  const tileir::Type type = view_type(tiling, tensor_type);
  const tileir::ValueId view = builder.new_value(builder.tables().type(type));
  builder.insert(Draft(fmt::format("make_{}", tileir::type_info(type.kind).name), {tensor}),
                 {view});
  return view;
}

Value insert_access(Builder& builder, Draft& access, const DType* dtype, Shape shape) {
  if (dtype == nullptr) {
    builder.insert(access, {builder.new_value(builder.token_type())});
    return {};
  }
  Tile result = builder.new_tile(dtype, std::move(shape));
  builder.insert(access, {result.id, builder.new_value(builder.token_type())});
  return result;
}

}  // namespace plumbline::compiler
