#include "expand/builtins/views.h"

#include <algorithm>
#include <numeric>

#include "expand/builtins/access_options.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"

namespace plumbline::compiler::builtin {
namespace {

/// Where one tile of an array is.
struct Place {
  Array array;
  Tiling tiling;
  /// As the program sees it. A scalar is in memory as a tile of one element.
  Shape shape;
  Values index;
};

Shape order_of(const Call& call, size_t rank) {
  Shape natural(rank);
  std::iota(natural.begin(), natural.end(), 0);
  if (!call.has("order") || call["order"] == Value(std::string("C"))) return natural;
  if (call["order"] == Value(std::string("F"))) return {natural.rbegin(), natural.rend()};
  Shape order = call.integers("order");
  for (int64_t& axis : order) axis = static_cast<int64_t>(normal_axis(axis, rank));
  if (!std::ranges::is_permutation(order, natural))
    call.expected("order", "'C', 'F' or each axis once");
  return order;
}

Shape extents_in(const Array& array, const Shape& shape) {
  if (shape.empty()) return Shape(array.rank(), 1);  // NOLINT(modernize-return-braced-init-list)
  if (shape.size() != array.rank()) {
    reject("a tile of shape {} does not fit an array of rank {}", describe(shape), array.rank());
  }
  return shape;
}

std::string_view padding_of(const Call& call) {
  return call.choice("padding_mode", "PaddingMode", "undetermined");
}

Place place_in_array(const Call& call, const Shape& shape) {
  Array array = call.array("array");
  Tiling tiling{.tile = extents_in(array, shape),
                .order = order_of(call, array.rank()),
                .padding = padding_of(call)};
  return {std::move(array), std::move(tiling), shape};
}

Place place_in_view(const Call& call) {
  const Group& view = call.group("view", GroupKind::kTiledView, "a tiled view");
  Array array = Array::from(view[0].get<Group>());
  Tiling tiling{.tile = extents_in(array, view[1].get<Shape>()), .steps = view[2].get<Shape>()};
  if (call.name() == "load") tiling.padding = view[3].get<EnumMember>().value;
  return {std::move(array), std::move(tiling), view[1].get<Shape>()};
}

Place indexed(const Call& call, Place place) {
  place.index = call.indices("index", place.array.rank());
  return place;
}

/// A tile of indices along one axis, and a ct.Slice along each other.
Place advanced_place(const Call& call) {
  Place place{call.array("array"), {.padding = padding_of(call)}};
  const Values& items = call.group("indices", GroupKind::kTuple, "a tuple").items();
  for (const Value& item : items) {
    const Group* slice = item.as(GroupKind::kIndexSlice);
    if (slice == nullptr) {
      const bool is_index =
          item.is<Tile>() && shape_of(item).size() == 1 && dtype_of(item)->is_integer();
      if (!is_index || place.tiling.sparse_axis) break;
      place.tiling.sparse_axis = place.index.size();
    }
    place.index.push_back(slice != nullptr ? (*slice)[0] : item);
    place.shape.push_back((slice != nullptr ? (*slice)[1].get<Shape>() : shape_of(item))[0]);
  }
  if (!place.tiling.sparse_axis || items.size() < 2 || items.size() != place.array.rank() ||
      items.size() != place.index.size()) {
    call.expected("indices", "one integer tile of rank 1, and a ct.Slice for each other axis");
  }
  place.tiling.tile = place.shape;
  return place;
}

void address(const Call& call, Draft& access, const Place& place) {
  Builder& builder = call.builder();
  const DType* type = place.tiling.sparse_axis ? dtype("i32") : place.array.index_dtype();
  ValueIds index;
  for (const Value& item : place.index)
    index.push_back(to_tile(builder, item, type, shape_of(item)).id);
  if (!call.flag("check_bounds", true))
    access.set("inbounds", std::vector<int64_t>(index.size(), 1));
  access.set("index", std::move(index));
  access.set("view", ValueIds{make_view(builder, place.array, place.tiling)});
}

Value load_from(const Call& call, const Place& place) {
  Draft access("load_view_tko");
  apply_access_options(call, access);
  address(call, access, place);
  const Value tile =
      insert_access(call.builder(), access, place.array.element(), place.tiling.tile);
  return reshape(call.builder(), tile.get<Tile>(), place.shape);
}

Value store_to(const Call& call, const Place& place) {
  const Tile tile = to_element(call.builder(), call["tile"], place.array.element(),
                               place.tiling.tile, "the stored value");
  Draft access("store_view_tko", {tile.id});
  apply_access_options(call, access);
  address(call, access, place);
  return insert_access(call.builder(), access);
}

Value count_tiles(const Call& call, const Place& place) {
  Builder& builder = call.builder();
  const size_t axis = normal_axis(call.integer("axis"), place.array.rank());
  Draft draft("get_index_space_shape", {make_view(builder, place.array, place.tiling)});
  ValueIds counts(place.array.rank());
  std::ranges::generate(counts, [&] { return builder.new_tile(dtype("i32")).id; });
  builder.insert(draft, counts);
  return Tile{counts[axis], dtype("i32")};
}

}  // namespace

Value load(Call& call) {
  return load_from(call, indexed(call, place_in_array(call, call.integers("shape"))));
}

Value store(Call& call) {
  return store_to(call, indexed(call, place_in_array(call, shape_of(call.numeric("tile")))));
}

Value num_tiles(Call& call) {
  return count_tiles(call, place_in_array(call, call.integers("shape")));
}

Value tiled_view(Call& call) {
  const Place place = place_in_array(call, call.integers("tile_shape"));
  Shape steps = place.tiling.tile;
  if (call.has("traversal_steps")) steps = call.integers("traversal_steps");
  const auto is_valid = [](int64_t step) { return step > 0 && step <= INT32_MAX; };
  if (steps.size() != place.array.rank() || !std::ranges::all_of(steps, is_valid)) {
    call.expected(call.has("traversal_steps") ? "traversal_steps" : "tile_shape",
                  "positive, one for each axis");
  }
  return Group(GroupKind::kTiledView,
               {call["array"], place.shape, steps, EnumMember{.value = place.tiling.padding}});
}

Value view_load(Call& call) {
  return load_from(call, indexed(call, place_in_view(call)));
}

Value view_store(Call& call) {
  return store_to(call, indexed(call, place_in_view(call)));
}

Value view_num_tiles(Call& call) {
  return count_tiles(call, place_in_view(call));
}

Value view_atomic(Call& call) {
  const Place place = indexed(call, place_in_view(call));
  Draft access("atomic_red_view_tko");
  const Tile update = apply_atomic_update(call, access, place.array.element(), place.tiling.tile);
  access.set("value", ValueIds{update.id})
      .choose("memory_order", "relaxed")
      .choose("memory_scope", "device");
  address(call, access, place);
  return insert_access(call.builder(), access);
}

Value multicast_write(Call& call) {
  const bool is_store = call.name() == "multicast_store";
  Array array = Array::from(call.group("array", GroupKind::kMulticastArray, "a multicast array"));
  const DType* element = array.element();
  const std::string_view kind = call.name().substr(call.name().rfind('_') + 1);
  const bool takes_float = is_store || kind == "add";
  const bool fits = element->is_integer() || (takes_float && element->category == Category::kFloat);
  if (element->bits() < 32 || !fits)
    reject("{}() does not take an array of {}", call.name(), element->text());
  const std::string_view order = call.choice("memory_order", "MemoryOrder", "relaxed");
  if (order != "relaxed" && order != "release")
    reject("{}() cannot have the memory order {}", call.name(), order);

  const Value& value = call.numeric(is_store ? "tile" : "update");
  const Shape shape = extents_in(array, shape_of(value));
  const Tile tile = to_element(call.builder(), value, element, shape,
                               is_store ? "the stored value" : "the update");
  Draft access(is_store ? "multimem_store_view_tko" : "multimem_reduce_view_tko");
  access.set("tile", ValueIds{tile.id}).choose("memory_order", order).choose("memory_scope", "sys");
  access.set("inbounds", std::vector<int64_t>(array.rank(), 0));
  if (!is_store)
    access.choose(
        "reduction",
        fmt::format("{}{}", kind.starts_with('m') && !element->is_signed ? "u" : "", kind));
  address(call, access, indexed(call, {std::move(array), {.tile = shape}}));
  return insert_access(call.builder(), access);
}

Value index_slice(Call& call) {
  return Group(GroupKind::kIndexSlice,
               {call.indices("start", 1)[0], Shape{call.integer("length")}});
}

Value load_advanced(Call& call) {
  return load_from(call, advanced_place(call));
}

Value store_advanced(Call& call) {
  return store_to(call, advanced_place(call));
}

}  // namespace plumbline::compiler::builtin
