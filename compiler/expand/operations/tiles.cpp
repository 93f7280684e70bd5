#include "expand/operations/tiles.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

bool is_plain(const Value& value) {
  return value.is<Number>() && value.get<Number>().dtype == nullptr;
}

Category category_of(const Scalar& scalar) {
  if (is_real(scalar)) return Category::kFloat;
  return std::holds_alternative<bool>(scalar) ? Category::kBool : Category::kInteger;
}

bool fits(const Scalar& scalar, const DType* dtype) {
  if (dtype->is_float()) return true;
  return dtype->category != Category::kPointer && !is_real(scalar) &&
         to_integer(scalar) >= dtype->lowest() && to_integer(scalar) <= dtype->highest();
}

const DType* promote_plain(const Scalar& plain, const DType* other) {
  if (category_of(plain) > other->category) return natural_dtype(plain);
  if (!fits(plain, other)) reject("{} is out of the range of {}", to_text(plain), other->text());
  return other;
}

Shape padded(const Shape& shape, size_t rank) {
  Shape longer(rank - std::min(rank, shape.size()), 1);
  longer.insert(longer.end(), shape.begin(), shape.end());
  return longer;
}

/// Nothing if only the signedness differs, which Tile IR's integers do not have.
std::optional<Draft> conversion(Builder& builder, const Tile& tile, const DType* to,
                                std::string_view rounding) {
  const DType* from = tile.dtype;
  if (to->is_bool()) {
    const Tile zero = builder.constant(Integer{0}, from, tile.shape);
    return Draft(from->is_float() ? "cmpf" : "cmpi", {tile.id, zero.id})
        .choose("comparison_predicate", "not_equal");
  }
  if (from->is_float() && to->is_float()) {
    return Draft("ftof", {tile.id}).choose("rounding_mode", rounding);
  }
  if (from->is_float()) {
    return Draft("ftoi", {tile.id})
        .choose("signedness", to->signedness())
        .choose("rounding_mode", "nearest_int_to_zero");
  }
  if (to == dtype("f8e8m0")) reject("only a float can become {}", to->text());
  if (to->is_float() || from->is_bool() || from->bits() < to->bits()) {
    return Draft(to->is_float() ? "itof" : "exti", {tile.id})
        .choose("signedness", from->signedness());
  }
  if (from->bits() > to->bits()) return Draft("trunci", {tile.id});
  return std::nullopt;
}

}  // namespace

const DType* dtype_of(const Value& numeric) {
  if (const auto* tile = numeric.as<Tile>()) return tile->dtype;
  const auto* number = numeric.as<Number>();
  if (number == nullptr) reject("expected a tile or a number, not {}", describe(numeric));
  return number->dtype != nullptr ? number->dtype : natural_dtype(number->scalar);
}

const Shape& shape_of(const Value& numeric) {
  static const Shape scalar;
  if (!numeric.is_numeric()) reject("expected a tile or a number, not {}", describe(numeric));
  return numeric.is<Tile>() ? numeric.get<Tile>().shape : scalar;
}

int64_t element_count(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

const DType* promote(const Value& left, const Value& right) {
  if (is_plain(left) != is_plain(right)) {
    return is_plain(left) ? promote_plain(left.get<Number>().scalar, dtype_of(right))
                          : promote_plain(right.get<Number>().scalar, dtype_of(left));
  }
  const DType* common = common_dtype(dtype_of(left), dtype_of(right));
  if (common == nullptr) {
    reject("{} and {} have no common dtype; convert one with astype()", dtype_of(left)->text(),
           dtype_of(right)->text());
  }
  return common;
}

Shape broadcast_shapes(const Shape& left, const Shape& right) {
  Shape common = padded(left, right.size());
  const Shape other = padded(right, left.size());
  for (size_t axis = 0; axis < common.size(); ++axis) {
    if (common[axis] != other[axis] && common[axis] != 1 && other[axis] != 1) {
      reject("the shapes {} and {} do not broadcast", describe(left), describe(right));
    }
    common[axis] = std::max(common[axis], other[axis]);
  }
  return common;
}

Value convert(Builder& builder, const Value& numeric, const DType* to, std::string_view rounding) {
  if (const auto* number = numeric.as<Number>(); number != nullptr && rounding == "nearest_even") {
    return Number{convert(number->scalar, to), to, number->origin};
  }
  Tile tile = to_tile(builder, numeric);
  if (tile.dtype == to) return tile;
  if (tile.dtype->pointee != nullptr || to->pointee != nullptr) {
    reject("{} cannot become {}", tile.dtype->text(), to->text());
  }
  std::optional<Draft> draft = conversion(builder, tile, to, rounding);
  return draft ? builder.tile(std::move(*draft), to, tile.shape) : Tile{tile.id, to, tile.shape};
}

bool converts_implicitly(const Value& numeric, const DType* to) {
  if (is_plain(numeric)) return fits(numeric.get<Number>().scalar, to);
  return common_dtype(dtype_of(numeric), to) == to;
}

Tile to_tile(Builder& builder, const Value& numeric, const DType* dtype, const Shape& shape) {
  if (const auto* number = numeric.as<Number>()) {
    // A debugger that shows variables must not be led back to an earlier line, or a finished call.
    return builder.frames().at(
        builder.variable_use() == VariableUse::kNone ? number->origin : Origin(),
        [&] { return builder.constant(number->scalar, dtype, shape); });
  }
  return broadcast(builder, convert(builder, numeric, dtype).get<Tile>(), shape);
}

Tile to_tile(Builder& builder, const Value& numeric) {
  if (const auto* tile = numeric.as<Tile>()) return *tile;
  return to_tile(builder, numeric, dtype_of(numeric), {});
}

Tile to_element(Builder& builder, const Value& numeric, const DType* dtype, const Shape& shape,
                std::string_view role) {
  if (!numeric.is_numeric() || !converts_implicitly(numeric, dtype)) {
    reject("{} is {}, which does not become {} without astype()", role, describe(numeric),
           dtype->text());
  }
  return to_tile(builder, numeric, dtype, shape);
}

Tile reshape(Builder& builder, const Tile& tile, const Shape& shape) {
  if (tile.shape == shape) return tile;
  Tile reshaped = builder.tile(Draft("reshape", {tile.id}), tile.dtype, shape);
  if (element_count(tile.shape) != element_count(shape)) {
    reject("a tile of shape {} cannot be reshaped to {}", describe(tile.shape), describe(shape));
  }
  return reshaped;
}

Tile broadcast(Builder& builder, const Tile& tile, const Shape& shape) {
  if (tile.shape == shape) return tile;
  if (broadcast_shapes(tile.shape, shape) != shape) {
    reject("the shape {} does not broadcast to {}", describe(tile.shape), describe(shape));
  }
  Tile ranked = reshape(builder, tile, padded(tile.shape, shape.size()));
  if (ranked.shape == shape) return ranked;
  return builder.tile(Draft("broadcast", {ranked.id}), tile.dtype, shape);
}

}  // namespace plumbline::compiler
