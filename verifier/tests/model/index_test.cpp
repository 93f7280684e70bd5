// Each index against a plain search, on seeded input.

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>

#include "model/constant_index.h"
#include "support/byte_search.h"
#include "support/flat_map.h"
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
      const auto is_odd = [](size_t place) { return place % 2 == 1; };
      ASSERT_EQ(index.any_overlapping({begin, end}, is_odd), std::ranges::any_of(expected, is_odd));
    }
  }
}

TEST(ByteSearch, FindsWhatASearchFindsAtEveryEdgeOfABlock) {
  constexpr std::string_view kWanted("\0\xff", 2);
  for (size_t size = 0; size < 200; ++size) {
    std::mt19937_64 random = seeded(size);
    // The buffer has no spare byte, so that a sanitizer sees a read past the text.
    std::vector<char> bytes(size, 'a');
    for (size_t left = random() % (size + 1); left > 0; left /= 2)
      bytes[random() % size] = kWanted[random() % 2];
    const std::string_view text(bytes.data(), size);
    SearchFor<'\0', '\xff'> among(text);
    SearchPast<'a'> past(text);
    for (int left = 300; left > 0; --left) {
      const size_t from = random() % (size + 2);
      const size_t expected = std::min(text.find_first_of(kWanted, from), size);
      ASSERT_EQ(among.next(from), expected) << size << ' ' << from;
      ASSERT_EQ(past.next(from), expected) << size << ' ' << from;
    }
    std::string rebuilt(size, 'a');
    among.for_each([&](size_t at) { rebuilt.at(at) = text[at] == 'a' ? '!' : text[at]; });
    ASSERT_EQ(rebuilt, text);
  }
}

struct CollidingHash {
  size_t operator()(uint64_t key) const { return key % 7; }
};

TEST(FlatSet, FindsWhatASearchFindsThoughHashesCollide) {
  std::mt19937_64 random = seeded(1);
  FlatSet<uint64_t, CollidingHash> set;
  std::vector<uint64_t> keys;
  for (int left = 2000; left > 0; --left) {
    const uint64_t key = random() % 500;
    const size_t index = std::ranges::find(keys, key) - keys.begin();
    const bool is_new = index == keys.size();
    ASSERT_EQ(set.contains(key), !is_new);
    ASSERT_EQ(set.insert(key), std::pair(index, is_new));
    if (is_new) keys.push_back(key);
    if (left == 1900) set.reserve(300);
  }
  EXPECT_EQ(set.keys(), keys);
}

TEST(FlatMap, MakesEachValueOnce) {
  FlatMap<int, int> map;
  int made = 0;
  for (int turn = 0; turn < 300; ++turn)
    ASSERT_EQ(map.get(turn % 100, [&] { return ++made; }), turn % 100 + 1);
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
