#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "readers/cubin/inlined_names.h"
#include "readers/cubin/line_table.h"
#include "readers/source_name.h"
#include "support/error.h"

namespace plumbline::cubin {
namespace {

using namespace std::string_literals;
using testing::FieldsAre;

std::string with_length(const std::string& bytes) {
  return static_cast<char>(bytes.size()) + "\0\0\0"s + bytes;
}

/// A line program for /src/k.cu whose names start at 16, with one sequence.
std::string program(const std::string& opcodes, char section = 7) {
  const std::string header =
      "\1\1\xfb\x0e\x0a"    // steps, line base and range, opcode base
      "\0\1\1\1\1\0\0\0\1"  // operand counts
      "/src\0\0"
      "k.cu\0\1\0\0\0"
      "\x10\0\0\0"s;
  const std::string set_address = "\0\x09\2\0\0\0\0"s + section + "\0\0\0"s;
  return with_length("\2\0"s + with_length(header) + set_address + opcodes + "\2\x10\0\1\1"s);
}

constexpr const char* kRow = "\1";
constexpr const char* kNextLine = "\3\1";
constexpr const char* kNextInstruction = "\2\x10";

std::string inlined_at(char row) {
  return "\0\3\x90"s + row + '\4';
}

TEST(LineProgram, AChangeWithoutARowHoldsButIsNotCounted) {
  LocationPool pool;
  const LineTable table = read_line_table(
      program(kRow + std::string(kNextLine) + kRow +  // rows 1 and 2: two call sites
              inlined_at(1) + kNextLine + kRow +      // row 3
              inlined_at(2) + kNextInstruction +      // no row
              kNextLine + kNextInstruction + kRow +   // row 4
              inlined_at(4) + kNextLine + kRow),
      pool);
  const SourcePath* file = pool.path("/src/k.cu");
  StateFinder states(table, 7);
  EXPECT_THAT(*states.at(0), FieldsAre(0, file, 3, 1, 20, false));
  EXPECT_THAT(*states.at(16), FieldsAre(16, file, 3, 2, 20, false));
  EXPECT_THAT(*states.at(32), FieldsAre(32, file, 5, 5, 20, false));
  EXPECT_EQ(states.at(48), nullptr);
}

TEST(LineProgram, ASequenceWithoutARelocationIsDead) {
  LocationPool pool;
  EXPECT_THAT(read_line_table(program(kRow, 0), pool).sequences, testing::IsEmpty());
}

TEST(LineProgram, AContextThatIsNoEarlierRowIsAnUnknownCaller) {
  LocationPool pool;
  const LineTable table = read_line_table(program(kRow + inlined_at(2) + kNextLine + kRow), pool);
  EXPECT_THAT(*StateFinder(table, 7).at(0), FieldsAre(0, pool.path("/src/k.cu"), 2, 0, 20, true));
}

TEST(LineProgram, VersionFiveCountsFilesFromZeroAndMayKeepPathsApart) {
  const std::string header =
      "\1\1\1\xfb\x0e\x0a"
      "\0\1\1\1\1\0\0\0\1"
      "\1\1\x1f\2\0\0\0\0\5\0\0\0"           // two directories, in .debug_line_str
      "\2\1\x08\2\x0b\2k.cu\0\0h.cuh\0\1"s;  // two files, each a string and a byte
  const std::string opcodes = "\0\x09\2\0\0\0\0\7\0\0\0\4\0\1\2\x10\3\1\4\1\1\2\x10\0\1\1"s;
  LocationPool pool;
  const std::string paths = "/src\0lib\0"s;
  const LineTable table = read_line_table(
      with_length("\5\0\x08\0"s + with_length(header) + opcodes), pool, {.line_strings = paths});
  StateFinder states(table, 7);
  EXPECT_EQ(states.at(0)->file->normal, "/src/k.cu");
  EXPECT_EQ(states.at(16)->file->normal, "/src/lib/h.cuh");
}

TEST(SourceName, FollowsEachFrontEndsConvention) {
  EXPECT_EQ(source_name_of("put@helpers:13:1_s2"), "put");
  EXPECT_EQ(source_name_of("lambda@k:7:20_s0"), "<lambda>");
  EXPECT_EQ(source_name_of("scale_Kt1_A1f32_1l0"), "scale");
  EXPECT_EQ(source_name_of("_ZN2ns5halveILi3EEEff"), "halve");
  EXPECT_EQ(source_name_of("$_Z5callsPf$_Z8outlinedff"), "outlined");
  EXPECT_EQ(source_name_of("my_Ktile"), "my_Ktile");
  EXPECT_EQ(source_name_of("_Znot mangled"), "_Znot mangled");
}

TEST(InlinedNames, AreTheSameWhenReadAhead) {
  const std::string strings = "_Z5firstv\0put@k:1:1_s2\0x_Z4tailv\0_ZN2ns4lastEv\0_Z3cut"s;
  for (const bool reads_ahead : {false, true}) {
    InlinedNames names(strings);
    if (reads_ahead) names.read_ahead();
    for (const auto& [symbol, name] : {std::pair("_Z5firstv", "first"),
                                       {"put@k:1:1_s2", "put"},
                                       {"_Z4tailv", "tail"},
                                       {"_ZN2ns4lastEv", "last"}}) {
      const Subprogram found = names.subprogram_at(strings.find(symbol));
      EXPECT_EQ(found.name, name);
      EXPECT_EQ(found.linkage_name, symbol);
    }
    EXPECT_THROW(names.subprogram_at(strings.find("_Z3cut")), Error);
  }
}

}  // namespace
}  // namespace plumbline::cubin
