#include "inspect/address.h"

#include <gmock/gmock.h>

#include "support/error.h"

namespace plumbline {
namespace {

std::string parsed(std::string_view line) {
  const std::optional<Address> address = parse_address(line);
  return address ? address->function + "|" + std::to_string(address->offset) : "none";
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
  EXPECT_EQ(function_named({&cubin, 1}, "scale(int *)").symbol, "_Z5scalePi");
  for (const char* name : {"void ns::halve<3>(float *)", "ns::halve<3>(float*)",
                           "void ns::halve<(int)3>(float *)", "halve"}) {
    EXPECT_EQ(function_named({&cubin, 1}, name).symbol, "_ZN2ns5halveILi3EEEvPf") << name;
  }
  EXPECT_THAT([&] { function_named({&cubin, 1}, "scale"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("_Z5scalePf, _Z5scalePi")));
  EXPECT_THROW(function_named({&cubin, 1}, "shift"), Error);
}

}  // namespace
}  // namespace plumbline
