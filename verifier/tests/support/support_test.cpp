#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "support/banner.h"
#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "support/process.h"
#include "support/text.h"

namespace plumbline {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Text, ItemsMayFollowANameInAnyAlphabet) {
  EXPECT_EQ(start_of_items("(a, b)"), 0U);
  EXPECT_EQ(start_of_items("shapes.Pair(a, b)"), 11U);
  EXPECT_EQ(start_of_items("Größe(a, b)"), 7U);
  EXPECT_EQ(start_of_items("f(1).g(2)"), std::nullopt);
}

TEST(ByteCursor, ReadsNumbersOfEveryEncoding) {
  ByteCursor in("\x34\x12\xe5\x8e\x26\x7f\xc0\xbb\x78"sv);
  EXPECT_EQ(in.fixed<uint16_t>(), 0x1234);
  EXPECT_EQ(in.uleb(), 624485U);
  EXPECT_EQ(in.sleb(), -1);
  EXPECT_EQ(in.sleb(), -123456);
  EXPECT_THROW(in.byte(), Error);
}

TEST(ByteCursor, TakesSixtyFourBitsAndNoMore) {
  EXPECT_EQ(ByteCursor("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01").uleb(), UINT64_MAX);
  EXPECT_THROW(ByteCursor("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02").uleb(), Error);
}

TEST(ByteCursor, RefusesACountThatCannotFit) {
  EXPECT_EQ(ByteCursor("\x02wxyz").count(2), 2U);
  EXPECT_THROW(ByteCursor("\x03wxyz").count(2), Error);
}

TEST(Text, SplitsEveryKindOfLineEnding) {
  EXPECT_THAT(split_lines("a\r\nb\rc\n\nd"), ElementsAre("a", "b", "c", "", "d"));
}

TEST(Text, PrintableKeepsLettersAndDisarmsTheRest) {
  EXPECT_EQ(printable("größe"), "größe");
  EXPECT_EQ(printable("\x1b[2J\n\xff\xc2\x9b"), R"(\x1b[2J\x0a\xff\xc2\x9b)");
}

TEST(Text, AbbreviatesBetweenCharacters) {
  EXPECT_EQ(abbreviate("größe", 3), "gr...");
}

TEST(Banner, GivesTheWholeVersion) {
  EXPECT_EQ(version_in_banner("x\nCuda compilation tools, release 13.4, V13.4.92\nBuild"),
            "13.4.92");
  EXPECT_EQ(version_in_banner("Cuda compilation tools, release 13.4, V13.4.92-rc1"), "13.4.92-rc1");
  EXPECT_EQ(version_in_banner("gcc 13.4.92"), "");
}

TEST(JsonInput, RefusesARepeatedKeyButNotOneInAnotherObject) {
  EXPECT_THAT([] { JsonInput::parse(R"({"a": 1, "b": {}, "a": 2})"); },
              ThrowsMessage<Error>(HasSubstr("twice")));
  EXPECT_EQ(JsonInput::parse(R"({"a": {"a": 7}})").at("a").at("a").number(), 7U);
}

TEST(Files, ReplacingKeepsALinkAndLeavesNothingBehind) {
  const TemporaryDirectory directory;
  const std::string target = directory.path() + "/target";
  const std::string link = directory.path() + "/link";
  replace_file(target, "old");
  std::filesystem::create_symlink(target, link);
  replace_file(link, "\xef\xbb\xbfnew");
  EXPECT_EQ(read_text_file(target), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.path()), {}), 2);
}

TEST(Files, APathUnderAFolderHasOneSlashUnlessItIsAbsolute) {
  EXPECT_EQ(path_under("src", "k.cu"), "src/k.cu");
  EXPECT_EQ(path_under("src/", "k.cu"), "src/k.cu");
  EXPECT_EQ(path_under("", "k.cu"), "k.cu");
  EXPECT_EQ(path_under("src", "/k.cu"), "/k.cu");
}

TEST(Process, PassesArgumentsWithoutAShell) {
  EXPECT_EQ(run({{"echo", "$HOME; *"}, 60s}).output, "$HOME; *\n");
}

TEST(Process, SetsAndRemovesVariables) {
  const std::string listed = run({{"env"}, 60s, {{"ADDED", "1"}, {"PATH", std::nullopt}}}).output;
  EXPECT_THAT(split_lines(listed), testing::Contains("ADDED=1"));
  EXPECT_THAT(split_lines(listed), testing::Each(testing::Not(testing::StartsWith("PATH="))));
}

TEST(Process, TellsHowAChildEnded) {
  EXPECT_EQ(run({{"sh", "-c", "echo why; exit 5"}, 60s}).summary(), "exited with 5 (why)");
  EXPECT_EQ(run({{"sh", "-c", "kill -9 $$"}, 60s}).ending, "was killed by signal 9");
  EXPECT_THROW(run({{"/no/such/program"}, 60s}), Error);
}

TEST(Process, StopsAFloodAndKeepsLittleOfIt) {
  const Completion flood = run({{"yes"}, 600s});
  EXPECT_EQ(flood.ending, "printed more than the limit of 64 MiB");
  EXPECT_LT(flood.output.size(), kMebibyte);
}

}  // namespace
}  // namespace plumbline
