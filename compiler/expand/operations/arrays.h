#pragma once

#include <optional>
#include <string_view>

#include "expand/operations/builder.h"

/// Arrays in global memory, and the views that cut them into tiles.
namespace plumbline::compiler {

/// A kArray or kMulticastArray group, taken apart.
struct Array {
  Tile pointer;
  /// Numbers or run-time scalars of the index dtype. Strides count elements.
  Values shape;
  Values strides;
  bool is_multicast = false;

  static Array from(const Group& group);
  Value value() const;

  const DType* element() const { return pointer.dtype->pointee; }
  const DType* index_dtype() const;
  size_t rank() const { return shape.size(); }
};

/// Tells the assembler what `layout` promises about the array's run-time parts: the pointer, then
/// each extent, then each stride.
Array assume_layout(Builder& builder, const ArrayLayout& layout, const std::vector<Tile>& parts);
Tile assume_divisible(Builder& builder, const Tile& scalar, uint64_t divisor);

/// `list[index]` for a kArrayList.
Value load_from_list(Builder& builder, const Group& list, const Value& index);

struct Tiling {
  /// One extent for each of the array's.
  Shape tile;
  /// The array's axis for each of the tile's. Empty for the same order.
  Shape order;
  /// From one tile to the next. Empty for tiles that touch.
  Shape steps;
  /// A value of Tile IR's `padding`, or "undetermined".
  std::string_view padding = "undetermined";
  /// The axis that a tile of indices selects along.
  std::optional<size_t> sparse_axis;
};

tileir::ValueId make_view(Builder& builder, const Array& array, const Tiling& tiling);

/// Inserts an operation that gives a token, and before that a tile if `dtype` is not null.
/// A later pass gives it the token to wait for.
Value insert_access(Builder& builder, Draft& access, const DType* dtype = nullptr,
                    Shape shape = {});

}  // namespace plumbline::compiler
