#include "expand/builtins/pointers.h"

#include <algorithm>

#include "expand/builtins/access_options.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"

namespace plumbline::compiler::builtin {
namespace {

struct Elements {
  Tile pointers;
  /// None if every element is accessed.
  Value mask;

  const DType* dtype() const { return pointers.dtype->pointee; }
  const Shape& shape() const { return pointers.shape; }
};

Tile offset_pointer(Builder& builder, const Tile& base, const Value& offset, const Shape& shape) {
  const Tile pointers = broadcast(builder, base, shape);
  const Tile offsets = to_tile(builder, offset, dtype("i64"), shape);
  return builder.tile(Draft("offset", {pointers.id, offsets.id}), base.dtype, shape);
}

Value both(Builder& builder, const Value& mask, const Value& other) {
  return mask.is_none() ? other : binary(builder, "&", mask, other);
}

Elements elements_of_array(const Call& call) {
  Builder& builder = call.builder();
  const Array array = call.array("array");
  const Values indices = call.indices("indices", array.rank(), true);
  // As unsigned, a negative index is beyond any extent.
  const auto wide = [&](const Value& value) { return convert(builder, value, dtype("u64")); };
  Shape shape;
  Value offset = integer(0);
  Value mask;
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    const Value index = wide(indices[axis]);
    shape = broadcast_shapes(shape, shape_of(index));
    if (call.flag("check_bounds", true)) {
      mask = both(builder, mask, binary(builder, "<", index, wide(array.shape[axis])));
    }
    const Value term = binary(builder, "*", index, wide(array.strides[axis]));
    offset = axis == 0 ? term : binary(builder, "+", offset, term);
  }
  return {offset_pointer(builder, array.pointer, offset, shape), mask};
}

Elements elements_of_raw_memory(const Call& call) {
  const Tile& base = call.group("memory", GroupKind::kRawMemory, "raw memory")[0].get<Tile>();
  const Value offset = call.indices("offset", 1, true)[0];
  return {offset_pointer(call.builder(), base, offset, shape_of(offset))};
}

/// Begins an access to the elements that the call names.
std::pair<Elements, Draft> begin_access(const Call& call, std::string_view operation) {
  Elements elements = call.has("memory") ? elements_of_raw_memory(call) : elements_of_array(call);
  if (call.has("mask")) {
    if (!dtype_of(call.numeric("mask"))->is_bool()) call.expected("mask", "boolean");
    elements.mask = both(call.builder(), elements.mask, call["mask"]);
  }
  Draft access(operation, {elements.pointers.id});
  if (!elements.mask.is_none()) {
    access.set(
        "mask",
        ValueIds{to_tile(call.builder(), elements.mask, dtype("bool"), elements.shape()).id});
  }
  apply_access_options(call, access);
  return {std::move(elements), std::move(access)};
}

ValueIds operand(const Call& call, const Value& value, const Elements& elements,
                 std::string_view role) {
  return {to_element(call.builder(), value, elements.dtype(), elements.shape(), role).id};
}

Values extents_given(const Call& call, std::string_view parameter) {
  const size_t rank = call.group("shape", GroupKind::kTuple, "a tuple").items().size();
  Values extents = call.indices(parameter, rank);
  for (const Value& extent : extents) {
    if (extent.as_integer().value_or(0) < 0) call.expected(parameter, "free of negative numbers");
  }
  return extents;
}

}  // namespace

Value gather(Call& call) {
  auto [elements, access] = begin_access(call, "load_ptr_tko");
  if (!elements.mask.is_none()) {
    const Value padding = call.has("padding_value") ? call["padding_value"] : integer(0);
    access.set("padding_value", operand(call, padding, elements, "the padding"));
  }
  return insert_access(call.builder(), access, elements.dtype(), elements.shape());
}

Value scatter(Call& call) {
  auto [elements, access] = begin_access(call, "store_ptr_tko");
  access.set("value", operand(call, call["value"], elements, "the stored value"));
  return insert_access(call.builder(), access);
}

Value atomic_update(Call& call) {
  auto [elements, access] = begin_access(call, "atomic_rmw_tko");
  const Tile update = apply_atomic_update(call, access, elements.dtype(), elements.shape());
  access.set("arg", ValueIds{update.id});
  return insert_access(call.builder(), access, elements.dtype(), elements.shape());
}

Value atomic_cas(Call& call) {
  auto [elements, access] = begin_access(call, "atomic_cas_tko");
  if (elements.dtype()->bits() < 32 || elements.dtype()->category > Category::kFloat) {
    reject("{}() does not take an array of {}", call.name(), elements.dtype()->text());
  }
  access.set("cmp", operand(call, call["expected"], elements, "the expected value"));
  access.set("val", operand(call, call["desired"], elements, "the desired value"));
  return insert_access(call.builder(), access, elements.dtype(), elements.shape());
}

Value raw_memory(Call& call) {
  return Group(GroupKind::kRawMemory, {call.array("array").pointer});
}

Value slice_array(Call& call) {
  Builder& builder = call.builder();
  Array array = call.array("array");
  const size_t axis = normal_axis(call.integer("axis"), array.rank());
  const Value start = call.indices("start", 1)[0];
  const Value extent = binary(builder, "-", call.indices("stop", 1)[0], start);
  if (start.as_integer().value_or(0) < 0 || extent.as_integer().value_or(0) < 0) {
    reject("a slice of an array needs 0 <= start <= stop");
  }
  const Value offset =
      binary(builder, "*", convert(builder, start, dtype("i64")), array.strides[axis]);
  array.pointer = offset_pointer(builder, array.pointer, offset, {});
  array.shape[axis] = convert(builder, extent, array.index_dtype());
  return array.value();
}

Value from_foreign(Call& call) {
  const auto* pointer = call["pointer"].as<Tile>();
  if (pointer == nullptr || pointer->dtype->pointee == nullptr || !pointer->shape.empty()) {
    call.expected("pointer", "one foreign pointer");
  }
  Array array{*pointer, extents_given(call, "shape"), extents_given(call, "strides")};
  const auto is_wide = [](const Value& extent) { return dtype_of(extent)->bits() > 32; };
  const bool any_wide =
      std::ranges::any_of(array.shape, is_wide) || std::ranges::any_of(array.strides, is_wide);
  for (Values* extents : {&array.shape, &array.strides}) {
    for (Value& extent : *extents)
      extent = convert(call.builder(), extent, dtype(any_wide ? "i64" : "i32"));
  }
  return array.value();
}

Value foreign_pointer_dtype(Call& call) {
  return pointer_to(call.dtype("pointee_dtype"));
}

}  // namespace plumbline::compiler::builtin
