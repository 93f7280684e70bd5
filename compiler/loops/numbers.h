#pragma once

#include <string_view>

#include "loops/writer.h"
#include "tileir/types.h"

/// Tile IR's number formats, in terms of the few that every target has.
namespace plumbline::compiler::loops {

/// What holds one element.
Type storage_of(const tileir::TypeInfo& format);
/// An element from its pattern in bytecode.
Expression stored_number(const tileir::TypeInfo& format, uint64_t pattern);

/// The `count` elements of a constant, or just one that stands for all.
Expressions elements_of(const tileir::TypeInfo& format, std::string_view bytes, size_t count);

/// A float element's value, as f32 or f64.
Expression decoded(Writer& out, const tileir::TypeInfo& format, const Expression& stored);
/// The element nearest to a value of f32 or f64, in the direction of Tile IR's `rounding`.
Expression encoded(Writer& out, const tileir::TypeInfo& format, const Expression& value,
                   std::string_view rounding = "nearest_even");

/// libdevice's "rz", "rd" or "ru". Empty for the modes that round to nearest, or may.
std::string_view direction_of(std::string_view rounding);

/// Zero for a subnormal f32.
Expression flushed(Writer& out, const Expression& value);
/// Towards zero. What is out of range becomes the nearest integer, and NaN zero.
Expression saturated(Writer& out, const Expression& value, Type type, bool is_signed);
/// Never traps, since a tile's padding is divided too. `op` is kDivide or kRemainder.
Expression divided(Writer& out, Op op, const Expressions& operands, bool is_signed,
                   std::string_view rounding);

}  // namespace plumbline::compiler::loops
