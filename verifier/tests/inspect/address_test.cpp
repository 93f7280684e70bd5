#include "inspect/address.h"

#include <gmock/gmock.h>

#include "inspect/function_names.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string parsed(std::string_view line) {
  const std::optional<Address> address = parse_address(line);
  return address ? address->function + "|" + std::to_string(address->offset) : "none";
}

const Function& function_named(const Artifact& cubin, const char* name) {
  const Artifact* one = &cubin;
  return function_at({&one, 1}, {name});
}

TEST(Address, IsFoundInWhatToolsPrint) {
  EXPECT_EQ(parsed("scale+0x1a0"), "scale|416");
  EXPECT_EQ(parsed(" scale + 416\r"), "scale|416");
  EXPECT_EQ(parsed("=> 0x00007fffd3e5b7a0 <_Z5scalePf+416>:\tBPT.TRAP 0x1"), "_Z5scalePf|416");
  EXPECT_EQ(parsed("pc 0x7fffd3e5b7a0 <ns::halve<vec<3> >(float*)+32>"),
            "ns::halve<vec<3> >(float*)|32");
  EXPECT_EQ(parsed("=========     at void halve<3>(float *)+0x20 in a.cu:3"),
            "void halve<3>(float *)|32");
  EXPECT_EQ(parsed("=========         Device Frame: operator+(a, b)+0x10 in c++.cu:1"),
            "operator+(a, b)|16");
  EXPECT_EQ(parsed("=========     at repeat(float *)+0x10"), "repeat(float *)|16");
  EXPECT_EQ(parsed("=========     at 0x70 in /src/a.cu:12:ns::scale(float *)"),
            "ns::scale(float *)|112");
  EXPECT_EQ(parsed("=========     at 0x70 in scale"), "scale|112");
}

TEST(Address, IsNotFoundInOtherLines) {
  for (const char* line :
       {"", "+0x10", "scale", "scale+", "scale+0x", "scale+0x1g", "scale+99999999999999999999999",
        "========= by thread (0,0,0) in block (0,0,0)", "#0  0x00007fff in main ()"}) {
    EXPECT_EQ(parsed(line), "none") << line;
  }
}

TEST(Address, NamesOneOfSeveralOverloadsByItsSignature) {
  Artifact cubin;
  for (const char* symbol : {"_Z5scalePf", "_Z5scalePi", "_ZN2ns5halveILi3EEEvPf"}) {
    cubin.functions.push_back({.symbol = symbol});
  }
  EXPECT_EQ(function_named(cubin, "scale(int *)").symbol, "_Z5scalePi");
  for (const char* name : {"void ns::halve<3>(float *)", "ns::halve<3>(float*)",
                           "void ns::halve<(int)3>(float *)", "halve"}) {
    EXPECT_EQ(function_named(cubin, name).symbol, "_ZN2ns5halveILi3EEEvPf") << name;
  }
  EXPECT_THAT([&] { function_named(cubin, "scale"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("_Z5scalePf, _Z5scalePi")));
  EXPECT_THROW(function_named(cubin, "shift"), Error);
}

TEST(Address, HasTheSanitizersSpellingOfASignature) {
  Artifact cubin;
  for (const char* symbol :
       {"_ZN2ns5halveIfLi2EEEvPT_i", "_ZN2ns5halveIfLi4EEEvPT_i", "_ZN2ns5halveIdLi4EEEvPT_i",
        "_Z4overPKfPf", "_Z4overPfPKf", "_Z4flagILb1ELm8EEvv", "_Z4flagILb0ELm8EEvv",
        "_ZN12_GLOBAL__N_13boxIiE3runEv"}) {
    cubin.functions.push_back({.symbol = symbol});
  }
  EXPECT_EQ(function_named(cubin, "void ns::halve<float, (int)4>(T1 *, int)").symbol,
            "_ZN2ns5halveIfLi4EEEvPT_i");
  EXPECT_EQ(function_named(cubin, "over(const float *, float *)").symbol, "_Z4overPKfPf");
  EXPECT_EQ(function_named(cubin, "over(float *, const float *)").symbol, "_Z4overPfPKf");
  EXPECT_EQ(function_named(cubin, "void flag<(bool)1, (unsigned long)8>()").symbol,
            "_Z4flagILb1ELm8EEvv");
  EXPECT_EQ(function_named(cubin, "<unnamed>::box<int>::run()").symbol,
            "_ZN12_GLOBAL__N_13boxIiE3runEv");
}

std::vector<std::string> entries_in(std::string_view log) {
  LogReader reader;
  std::vector<std::string> entries;
  for (const std::string_view line : split_lines(log)) {
    const std::optional<LogReader::Entry> entry = reader.read(line);
    if (!entry) continue;
    const SourceLine source = entry->address.source.value_or(SourceLine());
    entries.push_back(fmt::format("{}|{}|{}|{}|{}", entry->address.function, entry->address.offset,
                                  source.file, source.line, entry->is_caller));
  }
  return entries;
}

TEST(Address, OnlyDeviceFramesOfALogCount) {
  const std::vector<std::string> found = entries_in(
      "========= COMPUTE-SANITIZER\r\nx + 1\r\n"
      "sum = 1.5e+10========= Invalid __global__ write of size 4 bytes\n"
      "=========     at poke(int *)+0x110 in /my src/oob.cu:3\n"
      "=========         Device Frame:/src/oob.cu:7:outer(int *) [0x80]\n"
      "=========     Host Frame:/lib64/libcuda.so.1 (cuLaunchKernel + 0x34e) [0x2d725e]\n"
      "=========     and Read access at race()+0xb0 in r.cu:9 [508 hazards]\n");
  EXPECT_THAT(found, testing::ElementsAre("poke(int *)|272|/my src/oob.cu|3|false",
                                          "outer(int *)|128|/src/oob.cu|7|true",
                                          "race()|176|r.cu|9|false"));
  EXPECT_THAT(entries_in("sum = 1.5e+10\n2e+3\n"), testing::IsEmpty());
}

}  // namespace
}  // namespace plumbline
