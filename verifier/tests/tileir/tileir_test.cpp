#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tileir/reader.h"
#include "tileir/writer.h"

namespace plumbline::tileir {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The entry `k`, whose `return` lies inside `nesting` loops.
Module module_with_loops(unsigned nesting) {
  Module module;
  Function function{.symbol = module.strings.add("k"),
                    .signature = module.types.add({.kind = TypeKind::kFunction})};
  const auto operation = [](std::string_view name) {
    Operation made{.spec = find_operation(name)};
    made.fields.resize(made.spec->fields.size());
    made.fields[1] = std::vector<ValueId>();
    return made;
  };
  function.body.operations.push_back(operation("return"));
  for (; nesting > 0; --nesting) {
    Operation loop = operation("loop");
    loop.regions.push_back({std::move(function.body)});
    function.body = {.operations = {std::move(loop), operation("return")}};
  }
  module.functions.push_back(std::move(function));
  return module;
}

TEST(Bytecode, AModuleBuiltInMemoryReadsBack) {
  const std::string bytes = write_module(module_with_loops(2));
  const ReadModule read = read_module(bytes);
  std::vector<std::string_view> names;
  walk(read.module.functions.at(0).body,
       [&](const Operation& operation) { names.push_back(operation.spec->name); });
  EXPECT_THAT(names, testing::ElementsAre("loop", "loop", "return", "return", "return"));
  EXPECT_THAT(read.irregularities, testing::IsEmpty());
  EXPECT_EQ(write_module(read.module), bytes);
}

TEST(Bytecode, EveryTruncationIsRefused) {
  const std::string bytes = write_module(module_with_loops(2));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(read_module(bytes.substr(0, size)), Error) << size;
}

TEST(Bytecode, NestingIsBounded) {
  EXPECT_THAT([] { read_module(write_module(module_with_loops(300))); },
              ThrowsMessage<Error>(HasSubstr("limit of 256")));
}

TEST(Bytecode, AProducerNeedsVersion13Point3) {
  Module module = module_with_loops(0);
  module.producer = module.strings.add("a front end");
  EXPECT_EQ(read_module(write_module(module)).module.producer, module.producer);
  module.version = kV13_2;
  EXPECT_THROW(write_module(module), Error);
}

TEST(Operations, AreFoundByAFormerName) {
  EXPECT_EQ(find_operation("pow"sv), find_operation("fpowf"sv));
  EXPECT_EQ(find_operation(""sv), nullptr);
}

Constant scalar(TypeKind kind, uint64_t pattern) {
  return decode_scalar(type_info(kind), pattern);
}

TEST(Constants, FloatsOfEveryWidthDecode) {
  EXPECT_EQ(scalar(TypeKind::kF64, 0xc004000000000000).value, Literal(-2.5));
  EXPECT_EQ(scalar(TypeKind::kBf16, 0x4300).value, Literal(128.0));
  EXPECT_EQ(scalar(TypeKind::kTf32, 0x1fc00).value, Literal(1.0));
  EXPECT_EQ(scalar(TypeKind::kF16, 0x0001).value, Literal(0x1p-24));
  EXPECT_EQ(scalar(TypeKind::kF8E4M3FN, 0x7e).value, Literal(448.0));
  EXPECT_EQ(scalar(TypeKind::kF8E8M0FNU, 0x80).value, Literal(2.0));
  EXPECT_EQ(scalar(TypeKind::kF4E2M1FN, 0xf).value, Literal(-6.0));
  EXPECT_TRUE(scalar(TypeKind::kF32, 0xff800000).is(-std::numeric_limits<double>::infinity()));
  EXPECT_TRUE(scalar(TypeKind::kF8E4M3FN, 0x7f).is(std::nan("")));
}

TEST(Constants, ALiteralIsTheValueThatItRoundsTo) {
  EXPECT_TRUE(scalar(TypeKind::kF16, 0x2e66).is(0.1));
  EXPECT_FALSE(scalar(TypeKind::kF16, 0x2e67).is(0.1));
  EXPECT_EQ(scalar(TypeKind::kF32, 0x3dcccccd).shortest_literal(), Literal(0.1));
  EXPECT_TRUE(scalar(TypeKind::kI8, 0xff).is(int64_t{255}));
  EXPECT_TRUE(scalar(TypeKind::kI8, 0xff).is(-1.0));
  EXPECT_FALSE(scalar(TypeKind::kI32, 1).is(1.5));
}

TEST(Constants, OnlyAUniformTileHasAValue) {
  const Type four{.kind = TypeKind::kTile, .shape = {4}};
  const auto value = [&](TypeKind kind, std::string_view bytes) {
    return uniform_value(type_info(kind), four, bytes).value_or(Constant{int64_t{-99}}).value;
  };
  EXPECT_EQ(value(TypeKind::kI8, "\7\7\7\7"), Literal(int64_t{7}));
  EXPECT_EQ(value(TypeKind::kI8, "\7\7\7\6"), Literal(int64_t{-99}));
  EXPECT_EQ(value(TypeKind::kI1, "\xff"), Literal(int64_t{1}));
  EXPECT_EQ(value(TypeKind::kI1, "\x01"), Literal(int64_t{-99}));
}

}  // namespace
}  // namespace plumbline::tileir
