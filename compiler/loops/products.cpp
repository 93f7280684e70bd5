// Matrix products.
#include "loops/numbers.h"
#include "loops/step.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

/// One side in the type of the sum, so that each element is converted once. `depth` is the axis
/// that is summed over.
Tile widened(const Step& step, const std::string& side, Type type, size_t depth) {
  Writer& out = step.out;
  const Tile& source = step.operand(side);
  Tile wide{out.variable(type, source.size()), source.shape};
  for_each_element(out, source.shape, [&](const Expressions& at) {
    Expression value = type.is_float()
                           ? convert(decoded(out, *source.format, source.at(at)), type)
                           : convert(source.at(at), type, step.is_signed("signedness_" + side));
    if (step.has_field(side + "_scale")) {
      const Tile& scales = step.operand(side + "_scale");
      const int64_t run = source.shape[depth] / scales.shape.at(depth);
      if (run == 0) fail("it has more scales than elements");
      Expressions block = at;
      block[depth] = with(Op::kDivide, at[depth], run);
      value = value * convert(decoded(out, *scales.format, scales.at(block)), type);
    }
    out.assign(wide.at(at), value);
  });
  return wide;
}

}  // namespace

void lower_product(const Step& step) {
  Writer& out = step.out;
  const Tile& start = step.operand("acc");
  const Tile& result = step.result();
  const size_t rank = result.shape.size();
  if (rank < 2 || step.operand("lhs").shape.size() != rank ||
      step.operand("rhs").shape.size() != rank)
    fail("its tiles are not matrices of one rank");
  const bool is_float = step.name() != "mmai";
  const Type stored = result.variable->type;
  const Type type = is_float && stored != kF64 ? kF32 : stored;
  const Tile left = widened(step, "lhs", type, rank - 1);
  const Tile right = widened(step, "rhs", type, rank - 2);
  for_each_element(out, result.shape, [&](const Expressions& at) {
    const Expression sum =
        out.initialised(is_float ? decoded(out, *start.format, start.at(at)) : start.at(at));
    out.repeat(left.shape.back(), [&](const Expression& depth) {
      Expressions row = at;
      Expressions column = at;
      row[rank - 1] = column[rank - 2] = depth;
      out.assign(sum, sum + left.at(row) * right.at(column));
    });
    out.assign(result.at(at), is_float ? encoded(out, *result.format, sum) : sum);
  });
  out.release(left.variable);
  out.release(right.variable);
}

}  // namespace plumbline::compiler::loops
