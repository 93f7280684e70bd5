#pragma once

#include <string_view>

#include "expand/operations/builder.h"

/// Promotion, conversion and broadcasting. "Numeric" is a Number or a Tile; anything else given
/// for one is rejected.
namespace plumbline::compiler {

const DType* dtype_of(const Value& numeric);
const Shape& shape_of(const Value& numeric);
int64_t element_count(const Shape& shape);

/// The dtype of an operation on the two. A plain Python number yields to a dtype of its category.
const DType* promote(const Value& left, const Value& right);
Shape broadcast_shapes(const Shape& left, const Shape& right);

/// A Number stays one. `rounding` is for a float that becomes another.
Value convert(Builder& builder, const Value& numeric, const DType* to,
              std::string_view rounding = "nearest_even");
/// Whether `numeric` may become `to` without being asked.
bool converts_implicitly(const Value& numeric, const DType* to);

/// `numeric` converted and broadcast. A Number becomes a constant at its own origin.
Tile to_tile(Builder& builder, const Value& numeric, const DType* dtype, const Shape& shape);
/// In its own dtype and shape.
Tile to_tile(Builder& builder, const Value& numeric);
/// Like `to_tile`, where the conversion is implicit. `role` names the value in a message.
Tile to_element(Builder& builder, const Value& numeric, const DType* dtype, const Shape& shape,
                std::string_view role);

Tile reshape(Builder& builder, const Tile& tile, const Shape& shape);
Tile broadcast(Builder& builder, const Tile& tile, const Shape& shape);

}  // namespace plumbline::compiler
