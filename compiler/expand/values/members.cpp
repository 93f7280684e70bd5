#include "expand/values/members.h"

#include <algorithm>
#include <optional>

#include "expand/builtins/call.h"
#include "expand/builtins/library.h"
#include "expand/operations/arrays.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "expand/values/operators.h"

namespace plumbline::compiler {
namespace {

std::optional<Value> array_property(const Array& array, std::string_view name) {
  if (name == "dtype") return array.element();
  if (name == "ndim") return integer(array.rank());
  if (name == "shape") return tuple(array.shape);
  if (name == "strides") return tuple(array.strides);
  if (name == "foreign_pointer") return array.pointer;
  return std::nullopt;
}

std::optional<Value> group_property(const Group& group, std::string_view name) {
  if (group.kind() == GroupKind::kArray) return array_property(Array::from(group), name);
  if (group.kind() == GroupKind::kMulticastArray && name != "foreign_pointer")
    return array_property(Array::from(group), name);
  if (group.kind() == GroupKind::kRawMemory && name == "dtype") return dtype_of(group[0])->pointee;
  if (group.kind() != GroupKind::kTiledView) return std::nullopt;
  if (name == "dtype") return Array::from(group[0].get<Group>()).element();
  if (name == "tile_shape") return tuple_of(group[1].get<Shape>());
  if (name == "traversal_steps") return tuple_of(group[2].get<Shape>());
  return std::nullopt;
}

std::optional<Value> property(const Value& object, std::string_view name) {
  if (object.is_numeric()) {
    if (name == "dtype") return dtype_of(object);
    if (name == "shape") return tuple_of(shape_of(object));
    if (name == "ndim") return integer(shape_of(object).size());
  } else if (const auto* type = object.as<const DType*>()) {
    if (name == "name") return (*type)->text();
    if (name == "bitwidth") return integer((*type)->bits());
  } else if (const auto* member = object.as<EnumMember>()) {
    if (name == "name" || name == "value")
      return std::string(name == "name" ? member->name : member->value);
  }
  return object.is<Group>() ? group_property(object.get<Group>(), name) : std::nullopt;
}

/// The class under which the library lists the object's methods.
std::string_view class_of(const Value& object) {
  if (object.is_numeric()) return "cuda.tile.Tile";
  if (object.as(GroupKind::kArray) != nullptr) return "cuda.tile.Array";
  if (object.as(GroupKind::kTiledView) != nullptr) return "cuda.tile.TiledView";
  if (object.as(GroupKind::kRawMemory) != nullptr) return "cuda.tile.RawArrayMemory";
  if (object.as(GroupKind::kKernel) != nullptr) return "cuda.tile.kernel";
  if (object.as(GroupKind::kDict) != nullptr) return "builtins.dict";
  return object.is<std::string>() ? "builtins.str" : "";
}

/// `tile[:, None]` and the like, which only add dimensions.
Value index_tile(Builder& builder, const Tile& tile, const Value& index) {
  const Values parts = index.as(GroupKind::kTuple) != nullptr ? items_of(index) : Values{index};
  const Value whole = Group(GroupKind::kSlice, Values(3));
  const auto slices = static_cast<size_t>(std::ranges::count(parts, whole));
  if (slices > tile.shape.size()) reject("too many indices for {}", describe(tile));
  Shape shape;
  auto next = tile.shape.begin();
  size_t unnamed = tile.shape.size() - slices;
  for (const Value& part : parts) {
    if (part.is_none()) {
      shape.push_back(1);
    } else if (part == whole || part.is<EllipsisLiteral>()) {
      for (size_t left = part == whole ? 1 : std::exchange(unnamed, 0); left > 0; --left) {
        shape.push_back(*next++);
      }
    } else {
      reject("an index of a tile is None, ':' or '...', not {}; extract() takes a part",
             describe(part));
    }
  }
  shape.insert(shape.end(), next, tile.shape.end());
  return reshape(builder, tile, shape);
}

int64_t constant_index(const Value& index) {
  const std::optional<int64_t> number = index.as_integer();
  if (!number) reject("an index of a tuple is a constant integer, not {}", describe(index));
  return *number;
}

Value slice_sequence(const Group& sequence, const Group& slice) {
  const auto size = static_cast<int64_t>(sequence.items().size());
  const int64_t step =
      slice[2].is_none() ? 1 : std::clamp(constant_index(slice[2]), -size - 1, size + 1);
  if (step == 0) reject("the step of a slice cannot be zero");
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = size + low;
  const auto bound = [&](const Value& given, int64_t otherwise) {
    if (given.is_none()) return otherwise;
    const int64_t number = constant_index(given);
    return std::clamp(number < 0 ? number + size : number, low, high);
  };
  const int64_t stop = bound(slice[1], step > 0 ? high : low);
  Values items;
  for (int64_t at = bound(slice[0], step > 0 ? low : high); step > 0 ? at < stop : at > stop;
       at += step) {
    items.push_back(sequence[at]);
  }
  return Group(sequence.kind(), std::move(items));
}

Value index_sequence(const Group& sequence, const Value& index) {
  if (const Group* slice = index.as(GroupKind::kSlice)) return slice_sequence(sequence, *slice);
  const auto size = static_cast<int64_t>(sequence.items().size());
  const int64_t number = constant_index(index);
  if (number < -size || number >= size) {
    reject("the index {} is out of range for {} items", number, size);
  }
  return sequence[number < 0 ? number + size : number];
}

/// `Constant[int]`, or `Annotated[T, ...]`, which collects what its items ask for.
Value annotate(Annotation annotation, const Value& index) {
  for (const Value& item : index.as_sequence() != nullptr ? items_of(index) : Values{index}) {
    if (const auto* inner = item.as<Annotation>()) {
      annotation = {annotation.is_constant || inner->is_constant,
                    annotation.is_64_bit || inner->is_64_bit};
    }
  }
  return annotation;
}

}  // namespace

std::optional<Value> builtin_attribute(const Value& object, std::string_view name) {
  if (const auto* library = object.as<Library>()) return library_member(library->name, name);
  if (const auto* host = object.as<HostObject>())
    return HostObject{fmt::format("{}.{}", host->name, name), host->is_missing};
  if (std::optional<Value> found = property(object, name)) return found;
  const Builtin* method = find_builtin(class_of(object), name);
  if (method == nullptr && object.is<Number>()) method = find_builtin("builtins.int", name);
  if (method == nullptr) return std::nullopt;
  return Group(GroupKind::kMethod, {method, object});
}

Value subscript(Builder& builder, const Value& object, const Value& index) {
  if (object.is_numeric()) return index_tile(builder, to_tile(builder, object), index);
  if (const Group* sequence = object.as_sequence()) return index_sequence(*sequence, index);
  if (const Group* list = object.as(GroupKind::kArrayList))
    return load_from_list(builder, *list, index);
  if (const auto* annotation = object.as<Annotation>()) return annotate(*annotation, index);
  if (const Group* dictionary = object.as(GroupKind::kDict)) {
    const Value* found = find_entry(*dictionary, index);
    if (found == nullptr) reject("the dict has no key {}", describe(index));
    return *found;
  }
  // A type for an annotation, such as `tuple[int]`.
  if (object.is<HostObject>()) return object;
  if (const auto* type = object.as<const Builtin*>()) return HostObject{std::string((*type)->name)};
  reject("{} takes no index{}", describe(object),
         object.as(GroupKind::kArray) != nullptr ? "; use ct.load or ct.gather" : "");
}

}  // namespace plumbline::compiler
