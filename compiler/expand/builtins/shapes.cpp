#include "expand/builtins/shapes.h"

#include <algorithm>
#include <numeric>

#include "expand/operations/tiles.h"
#include "expand/rejection.h"

namespace plumbline::compiler::builtin {
namespace {

Shape axes_in_order(size_t rank) {
  Shape axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Tile permuted(Builder& builder, const Tile& tile, const Shape& axes) {
  if (axes == axes_in_order(axes.size())) return tile;
  Shape shape;
  for (const int64_t axis : axes) shape.push_back(tile.shape[axis]);
  return builder.tile(Draft("permute", {tile.id}).set("permutation", axes), tile.dtype, shape);
}

Tile concatenated(Builder& builder, const Tile& first, const Tile& second, size_t axis) {
  Shape shape = first.shape;
  shape[axis] *= 2;
  return builder.tile(Draft("cat", {first.id, second.id}).set("dim", uint64_t{axis}), first.dtype,
                      shape);
}

/// The shape of nested tuples. Their scalars are added to `scalars`.
Shape flatten(const Value& value, Values& scalars) {
  const Group* sequence = value.as_sequence();
  if (sequence == nullptr) {
    if (!shape_of(value).empty()) reject("astile() takes scalars, not {}", describe(value));
    scalars.push_back(value);
    return {};
  }
  Shape inner;
  for (const Value& each : sequence->items()) {
    const Shape shape = flatten(each, scalars);
    if (&each != sequence->items().data() && shape != inner)
      reject("astile() takes tuples of one length");
    inner = shape;
  }
  inner.insert(inner.begin(), static_cast<int64_t>(sequence->items().size()));
  return inner;
}

Tile row_of(Builder& builder, std::span<const Value> scalars, const DType* type) {
  if (scalars.size() == 1) return to_tile(builder, scalars[0], type, {1});
  const Tile first = row_of(builder, scalars.first(scalars.size() / 2), type);
  return concatenated(builder, first, row_of(builder, scalars.subspan(scalars.size() / 2), type),
                      0);
}

/// The `index` argument, for parts of `whole` with the shape `part`.
ValueIds part_index(const Call& call, const Tile& whole, const Shape& part) {
  if (part.size() != whole.shape.size() ||
      !std::ranges::equal(part, whole.shape, std::less_equal())) {
    reject("a tile of shape {} has no part of shape {}", describe(whole.shape), describe(part));
  }
  ValueIds ids;
  for (const Value& index : call.indices("index", part.size())) {
    const int64_t count = whole.shape[ids.size()] / std::max<int64_t>(part[ids.size()], 1);
    if (const int64_t known = index.as_integer().value_or(0); known < 0 || known >= count) {
      reject("the index {} is out of range: axis {} has {} parts", known, ids.size(), count);
    }
    ids.push_back(to_tile(call.builder(), index, dtype("i32"), {}).id);
  }
  return ids;
}

}  // namespace

Value full(Call& call) {
  const Value fill =
      call.name() == "full" ? call.numeric("fill_value") : integer(call.name() == "ones" ? 1 : 0);
  if (!shape_of(fill).empty()) call.expected("fill_value", "a scalar");
  const Shape shape = call.integers("shape");
  if (shape.empty()) return convert(call.builder(), fill, call.dtype("dtype"));
  return to_tile(call.builder(), fill, call.dtype("dtype"), shape);
}

Value arange(Call& call) {
  Builder& builder = call.builder();
  const DType* type = call.dtype("dtype");
  const int64_t size = call.integer("size");
  // Tile IR refuses an iota that its dtype cannot count to.
  const bool counts = type->is_integer() && Integer{size} <= type->highest();
  Value steps =
      convert(builder, builder.tile(Draft("iota"), counts ? type : dtype("i32"), {size}), type);
  if (call.has("step") && call["step"] != integer(1)) {
    steps = binary(builder, "*", steps, convert(builder, call["step"], type));
  }
  if (call.has("start") && call["start"] != integer(0)) {
    steps = binary(builder, "+", steps, convert(builder, call["start"], type));
  }
  return steps;
}

Value astile(Call& call) {
  Builder& builder = call.builder();
  const DType* type = call.dtype("dtype");
  Values scalars;
  const Shape shape = flatten(call["value"], scalars);
  if (shape.empty()) return convert(builder, scalars[0], type);
  // Rejects a shape that no tile can have.
  builder.tile_type(type, shape);
  if (!call["value"].is_constant()) return reshape(builder, row_of(builder, scalars, type), shape);
  std::vector<uint64_t> patterns;
  for (const Value& scalar : scalars)
    patterns.push_back(bit_pattern(scalar.get<Number>().scalar, type));
  return builder.tile(
      Draft("constant").set("value", builder.tables().constant(type->kind, patterns)), type, shape);
}

Value reshape_tile(Call& call) {
  const Tile tile = call.tile("x");
  Shape shape = call.integers("shape");
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    int64_t left = element_count(tile.shape);
    for (const int64_t extent : shape) left /= std::clamp<int64_t>(extent, 1, left);
    *open = left;
  }
  return reshape(call.builder(), tile, shape);
}

Value item(Call& call) {
  return call["x"].is<Number>() ? call["x"] : reshape(call.builder(), call.tile("x"), {});
}

Value expand_dims(Call& call) {
  const Tile tile = call.tile("x");
  Shape shape = tile.shape;
  const size_t axis = normal_axis(call.integer("axis"), shape.size() + 1);
  shape.insert(shape.begin() + static_cast<ptrdiff_t>(axis), 1);
  return reshape(call.builder(), tile, shape);
}

Value broadcast_to(Call& call) {
  return to_tile(call.builder(), call.numeric("x"), dtype_of(call["x"]), call.integers("shape"));
}

Value permute(Call& call) {
  const Tile tile = call.tile("x");
  Shape axes = call.integers("axes");
  for (int64_t& axis : axes) axis = static_cast<int64_t>(normal_axis(axis, tile.shape.size()));
  if (!std::ranges::is_permutation(axes, axes_in_order(tile.shape.size()))) {
    call.expected("axes", "each axis once");
  }
  return permuted(call.builder(), tile, axes);
}

Value transpose(Call& call) {
  const Tile tile = call.tile("x");
  const size_t rank = tile.shape.size();
  if (rank == 2 && !call.has("axis0") && !call.has("axis1"))
    return permuted(call.builder(), tile, {1, 0});
  if (rank < 2) call.expected("x", "a tile of rank 2 or more");
  Shape axes = axes_in_order(rank);
  std::swap(axes[normal_axis(call.integer("axis0"), rank)],
            axes[normal_axis(call.integer("axis1"), rank)]);
  return permuted(call.builder(), tile, axes);
}

Value cat(Call& call) {
  const Values& tiles = call.group("tiles", GroupKind::kTuple, "a tuple").items();
  if (tiles.empty() || tiles.size() > 2 || dtype_of(tiles.front()) != dtype_of(tiles.back()) ||
      shape_of(tiles.front()) != shape_of(tiles.back())) {
    call.expected("tiles", "two tiles of one dtype and shape");
  }
  const size_t axis = normal_axis(call.integer("axis"), shape_of(tiles[0]).size());
  if (tiles.size() == 1) return tiles[0];
  return concatenated(call.builder(), tiles[0].get<Tile>(), tiles[1].get<Tile>(), axis);
}

Value extract(Call& call) {
  Builder& builder = call.builder();
  const Tile whole = call.tile("x");
  const Shape shape = call.integers("shape");
  const Shape part = shape.empty() ? Shape(whole.shape.size(), 1) : shape;
  Draft draft("extract", {whole.id});
  draft.set("indices", part_index(call, whole, part));
  return reshape(builder, builder.tile(std::move(draft), whole.dtype, part), shape);
}

Value insert(Call& call) {
  Builder& builder = call.builder();
  const Tile whole = call.tile("x");
  const Shape& shape = shape_of(call.numeric("value"));
  const Shape part = shape.empty() ? Shape(whole.shape.size(), 1) : shape;
  Draft draft("insert",
              {to_element(builder, call["value"], whole.dtype, part, "the value").id, whole.id});
  draft.set("indices", part_index(call, whole, part));
  return builder.tile(std::move(draft), whole.dtype, whole.shape);
}

}  // namespace plumbline::compiler::builtin
