#pragma once

#include <string>
#include <string_view>

#include "loops/expression.h"

namespace plumbline::compiler {

/// What the text of types and expressions needs before it. It includes no header, as NVRTC has
/// none.
constexpr std::string_view kCudaPreamble = R"(using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;

template <typename To, typename From>
__device__ __forceinline__ To plumbc_bits_as(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}
)";

/// Integers are unsigned unless `is_signed`, so that they wrap.
std::string cuda_type(loops::Type type, bool is_signed = false);
std::string cuda_expression(const loops::Expression& expression);
/// With its quotes. Fit for a `#line` too.
std::string cuda_string(std::string_view text);

}  // namespace plumbline::compiler
