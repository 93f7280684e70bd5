// Operations that make a tile, or move its elements.
#include <array>

#include "loops/numbers.h"
#include "loops/step.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

void constant(const Step& step) {
  const Tile& result = step.result();
  const std::string& bytes =
      step.values.module.constants[std::get<tileir::ConstantId>(step.operation.field("value"))];
  const Expressions numbers = elements_of(*result.format, bytes, result.size());
  if (numbers.size() == 1)
    return fill(step.out, result, [&](const Expression& /*index*/) { return numbers.front(); });
  for (size_t index = 0; index < numbers.size(); ++index)
    step.out.assign(result[number(kI32, index)], numbers[index]);
}

void iota(const Step& step) {
  const Tile& result = step.result();
  fill(step.out, result,
       [&](const Expression& index) { return convert(index, result.variable->type); });
}

void same_elements(const Step& step) {
  copy(step.out, step.result(), step.operands().at(0));
}

void broadcast(const Step& step) {
  const Tile& result = step.result();
  for_each_element(step.out, result.shape, [&](const Expressions& at) {
    step.out.assign(result.at(at), step.operand("source").at(at));
  });
}

void permute(const Step& step) {
  const auto& order = std::get<std::vector<int64_t>>(step.operation.field("permutation"));
  const Tile& source = step.operand("source");
  const Tile& result = step.result();
  for_each_element(step.out, source.shape, [&](const Expressions& at) {
    Expressions moved;
    for (const int64_t axis : order) moved.push_back(at.at(axis));
    step.out.assign(result.at(moved), source.at(at));
  });
}

void concatenate(const Step& step) {
  const Tile& result = step.result();
  const size_t axis = step.integer("dim");
  uint64_t start = 0;
  for (const Tile& part : step.operands()) {
    for_each_element(step.out, part.shape, [&](const Expressions& at) {
      Expressions moved = at;
      moved.at(axis) = with(Op::kAdd, at.at(axis), start);
      step.out.assign(result.at(moved), part.at(at));
    });
    start += part.shape.at(axis);
  }
}

/// The element of `whole` that is at `at` in the part that the indices choose. An index that is too
/// large has no meaning, and must not reach other variables.
Expression in_part(const Step& step, const Tile& whole, const Tile& part, Expressions at) {
  const std::vector<Tile> indices = step.values.tiles_of(step.ids("indices"));
  for (size_t axis = 0; axis < at.size(); ++axis) {
    const int64_t parts = whole.shape.at(axis) / part.shape[axis];
    if (parts <= 1) continue;
    const Expression index = with(Op::kRemainder, convert(indices.at(axis).variable, kI32), parts);
    at[axis] = with(Op::kMultiply, index, part.shape[axis]) + at[axis];
  }
  return whole.at(at);
}

void extract(const Step& step) {
  const Tile& result = step.result();
  for_each_element(step.out, result.shape, [&](const Expressions& at) {
    step.out.assign(result.at(at), in_part(step, step.operand("source"), result, at));
  });
}

void insert(const Step& step) {
  const Tile& part = step.operand("source");
  const Tile& result = step.result();
  copy(step.out, result, step.operand("destination"));
  for_each_element(step.out, part.shape, [&](const Expressions& at) {
    step.out.assign(in_part(step, result, part, at), part.at(at));
  });
}

/// For pack and unpack. The first element has the lowest bits.
void repack(const Step& step) {
  const Tile& source = step.operand("source");
  const Tile& result = step.result();
  const auto width_of = [](const Tile& tile) {
    return tile.format->bits == 4 ? 4U : tile.variable->type.bits();
  };
  const unsigned from = width_of(source);
  const unsigned to = width_of(result);
  if (source.size() * from != result.size() * to) fail("its tiles differ in size");
  const auto bits_at = [&](const Expression& index) {
    return convert(bitcast(source[index], integer_type(source.variable->type.bits())), kI64);
  };
  fill(step.out, result, [&](const Expression& index) {
    Expression bits = number(kI64, 0);
    for (unsigned part = 0; part < to / from; ++part)
      bits = bits + with(Op::kShiftLeft,
                         bits_at(with(Op::kAdd, with(Op::kMultiply, index, to / from), part)),
                         uint64_t{part} * from);
    if (to < from) {
      const Expression shift = with(Op::kMultiply, with(Op::kRemainder, index, from / to), to);
      bits = with(Op::kAnd,
                  binary(Op::kShiftRight, bits_at(with(Op::kDivide, index, from / to)),
                         convert(shift, kI64)),
                  (uint64_t{1} << to) - 1);
    }
    const Type type = result.variable->type;
    return bitcast(convert(bits, integer_type(type.bits())), type);
  });
}

void grid(const Step& step) {
  const Op op = step.name() == "get_tile_block_id" ? Op::kBlockIndex : Op::kBlockCount;
  for (size_t axis = 0; axis < 3; ++axis)
    step.out.assign(step.result(axis).variable, of_grid(op, axis));
}

constexpr auto kShapeLowerings = std::to_array<Lowering>({
    {"assume", same_elements},
    {"broadcast", broadcast},
    {"cat", concatenate},
    {"constant", constant},
    {"extract", extract},
    {"get_num_tile_blocks", grid},
    {"get_tile_block_id", grid},
    {"insert", insert},
    {"iota", iota},
    {"mmaf", lower_product},
    {"mmaf_scaled", lower_product},
    {"mmai", lower_product},
    {"pack", repack},
    {"permute", permute},
    {"reshape", same_elements},
    {"unpack", repack},
});

}  // namespace

std::span<const Lowering> shape_lowerings() {
  return kShapeLowerings;
}

}  // namespace plumbline::compiler::loops
