// Each index against a plain search, on seeded input.

#include <gtest/gtest.h>

#include <deque>
#include <random>

#include "model/constant_index.h"
#include "support/interval_index.h"
#include "tileir/types.h"

namespace plumbline {
namespace {

std::mt19937_64 seeded(uint64_t seed) {
  return std::mt19937_64(seed);
}

TEST(IntervalIndex, FindsWhatASearchFinds) {
  for (uint64_t count = 0; count < 60; ++count) {
    std::mt19937_64 random = seeded(count);
    std::vector<Range> ranges(count);
    for (Range& range : ranges) range = {random() % 50, random() % 50};
    const IntervalIndex index(ranges);
    for (uint64_t begin = 0; begin < 50; ++begin) {
      const uint64_t end = begin + 1 + random() % 5;
      std::vector<size_t> expected;
      for (size_t place = 0; place < count; ++place) {
        if (ranges[place].begin < end && begin < ranges[place].end) expected.push_back(place);
      }
      ASSERT_EQ(index.overlapping({begin, end}), expected) << count;
    }
  }
}

struct Constants : Code {
  const Constant* constant(Index at) const override { return &values[at]; }

  std::deque<Constant> values;
};

TEST(ConstantIndex, FindsWhatASearchFinds) {
  using enum tileir::TypeKind;
  std::mt19937_64 random = seeded(1);
  Constants code;
  std::deque<Constant>& constants = code.values;
  std::vector<Instruction> instructions;
  for (const auto kind : {kI1, kI8, kI16, kI64, kF16, kBf16, kF32, kF64, kF8E4M3FN, kF8E5M2}) {
    for (int left = 300; left > 0; --left) {
      constants.push_back(tileir::decode_scalar(tileir::type_info(kind), random()));
      instructions.push_back({.code = &code, .index = static_cast<uint32_t>(constants.size() - 1)});
    }
  }
  std::vector<Literal> literals = {int64_t{255}, 200.0, 0.1, -0.0};
  for (const Constant& constant : constants) literals.push_back(constant.shortest_literal());
  const ConstantIndex index(instructions);
  for (const Literal& literal : literals) {
    std::vector<const Instruction*> expected;
    for (const Instruction& instruction : instructions) {
      if (instruction.constant()->is(literal)) expected.push_back(&instruction);
    }
    ASSERT_EQ(index.instructions_of(literal), expected) << to_string(literal);
  }
}

}  // namespace
}  // namespace plumbline
