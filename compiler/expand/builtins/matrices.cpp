#include "expand/builtins/matrices.h"

#include "expand/operations/tiles.h"
#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

/// The dtypes that products of `input` can be summed in, the narrowest first.
std::vector<const DType*> accumulators_for(const DType* input) {
  if (input == dtype("f16") || input == dtype("f8e4m3") || input == dtype("f8e5m2")) {
    return {dtype("f16"), dtype("f32")};
  }
  if (input == dtype("bf16") || input == dtype("f32") || input == dtype("tf32"))
    return {dtype("f32")};
  if (input == dtype("f64")) return {input};
  if (input->is_integer() && input->bits() == 8) return {dtype("i32")};
  reject("a matrix product does not take {}", input->text());
}

Shape batch_of(const Shape& shape) {
  return {shape.begin(), shape.end() - 2};
}

Shape product_shape(const Shape& left, const Shape& right) {
  if (left.size() < 2 || right.size() < 2 || left.back() != right[right.size() - 2]) {
    reject("tiles of shape {} and {} have no matrix product", describe(left), describe(right));
  }
  Shape shape = broadcast_shapes(batch_of(left), batch_of(right));
  shape.insert(shape.end(), {left[left.size() - 2], right.back()});
  return shape;
}

/// Tile IR multiplies matrices, or one row of them.
Tile with_one_batch_axis(Builder& builder, const Tile& tile) {
  if (tile.shape.size() <= 3) return tile;
  return reshape(builder, tile,
                 {element_count(batch_of(tile.shape)), tile.shape.end()[-2], tile.shape.back()});
}

tileir::ValueId batched(Builder& builder, const Tile& matrices, const Shape& product) {
  Shape shape = batch_of(product);
  shape.insert(shape.end(), matrices.shape.end() - 2, matrices.shape.end());
  return with_one_batch_axis(builder, broadcast(builder, matrices, shape)).id;
}

/// `draft` lacks only its `lhs`, `rhs` and `acc`.
Tile accumulate_product(Builder& builder, Draft draft, const Tile& left, const Tile& right,
                        const Tile& sum) {
  const Shape shape = product_shape(left.shape, right.shape);
  if (sum.shape != shape)
    reject("'acc' must have the shape {}, not {}", describe(shape), describe(sum.shape));
  const Tile flat = with_one_batch_axis(builder, sum);
  draft.set("lhs", ValueIds{batched(builder, left, shape)});
  draft.set("rhs", ValueIds{batched(builder, right, shape)});
  draft.set("acc", ValueIds{flat.id});
  return reshape(builder, builder.tile(std::move(draft), sum.dtype, flat.shape), shape);
}

Draft product_of(const DType* left, const DType* right) {
  if (left->is_float()) return Draft("mmaf");
  return Draft("mmai")
      .choose("signedness_lhs", left->signedness())
      .choose("signedness_rhs", right->signedness());
}

/// `axis` counts from the last: along it, each scale covers a block of elements.
void require_scales(const Tile& data, const Tile& scales, size_t axis) {
  const bool is_4_bit = data.dtype == dtype("f4e2m1");
  const bool is_8_bit = data.dtype == dtype("f8e4m3") || data.dtype == dtype("f8e5m2");
  const bool is_exponent = scales.dtype == dtype("f8e8m0");
  const bool takes_32 =
      (is_exponent && (is_4_bit || is_8_bit)) || (is_4_bit && scales.dtype == dtype("f8e5m3"));
  const bool takes_16 = is_4_bit && (takes_32 || scales.dtype == dtype("f8e4m3"));
  for (const int64_t block : {takes_16 ? 16 : 0, takes_32 ? 32 : 0}) {
    Shape covered = scales.shape;
    if (covered.size() >= 2) covered[covered.size() - axis] *= block;
    if (covered == data.shape) return;
  }
  reject("{} cannot scale {}", describe(scales), describe(data));
}

}  // namespace

Value matrix_product(Builder& builder, const Value& left, const Value& right) {
  const DType* type = promote(left, right);
  // A vector is a row on the left and a column on the right, and that axis goes again.
  Tile rows = to_tile(builder, left, type, shape_of(left));
  Tile columns = to_tile(builder, right, type, shape_of(right));
  const bool left_is_vector = rows.shape.size() == 1;
  const bool right_is_vector = columns.shape.size() == 1;
  if (left_is_vector) rows = reshape(builder, rows, {1, rows.shape[0]});
  if (right_is_vector) columns = reshape(builder, columns, {columns.shape[0], 1});
  Shape shape = product_shape(rows.shape, columns.shape);
  const Tile zero = builder.constant(Integer{0}, accumulators_for(type).front(), shape);
  const Tile sum = accumulate_product(builder, product_of(type, type), rows, columns, zero);
  if (left_is_vector) shape.erase(shape.end() - 2);
  if (right_is_vector) shape.pop_back();
  return reshape(builder, to_tile(builder, sum, type, sum.shape), shape);
}

namespace builtin {

Value matmul(Call& call) {
  return matrix_product(call.builder(), call.numeric("x"), call.numeric("y"));
}

Value mma(Call& call) {
  const Tile left = call.tile("x");
  const Tile right = call.tile("y");
  const Tile sum = call.tile("acc");
  if (left.dtype->kind != right.dtype->kind) call.expected("y", "of the dtype of 'x'");
  const std::vector<const DType*> allowed = accumulators_for(left.dtype);
  if (sum.dtype != allowed.front() && sum.dtype != allowed.back()) {
    call.expected("acc", "a tile of " + allowed.back()->text());
  }
  const bool is_fast = call.flag("use_fast_acc");
  if (is_fast && (!left.dtype->is_float() || left.dtype->bits() != 8)) {
    reject("use_fast_acc is for floats of 8 bits, not {}", left.dtype->text());
  }
  return accumulate_product(call.builder(),
                            product_of(left.dtype, right.dtype).flag("fast_acc", is_fast), left,
                            right, sum);
}

Value mma_scaled(Call& call) {
  const Tile left = call.tile("x");
  const Tile right = call.tile("y");
  const Tile left_scales = call.tile("x_scale");
  const Tile right_scales = call.tile("y_scale");
  const Tile sum = call.tile("acc");
  const Shape shape = product_shape(left.shape, right.shape);
  if (left.dtype != right.dtype) call.expected("y", "of the dtype of 'x'");
  if (sum.dtype != dtype("f32")) call.expected("acc", "a tile of float32");
  require_scales(left, left_scales, 1);
  require_scales(right, right_scales, 2);
  if (left_scales.dtype != right_scales.dtype ||
      left_scales.shape.back() != right_scales.shape.end()[-2]) {
    call.expected("y_scale", "of the dtype and block size of 'x_scale'");
  }
  Draft draft("mmaf_scaled");
  draft.set("lhs_scale", ValueIds{batched(call.builder(), left_scales, shape)});
  draft.set("rhs_scale", ValueIds{batched(call.builder(), right_scales, shape)});
  return accumulate_product(call.builder(), std::move(draft), left, right, sum);
}

}  // namespace builtin
}  // namespace plumbline::compiler
