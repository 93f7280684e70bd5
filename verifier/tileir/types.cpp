#include "tileir/types.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/error.h"

namespace plumbline::tileir {
namespace {

using enum TypeKind;

constexpr auto kTypes = std::to_array<TypeInfo>({
    {kI1, "i1", kV13_1, 0, 1},
    {kI4, "i4", kV13_3, 0, 4},
    {kI8, "i8", kV13_1, 0, 8},
    {kI16, "i16", kV13_1, 0, 16},
    {kI32, "i32", kV13_1, 0, 32},
    {kI64, "i64", kV13_1, 0, 64},
    {kF16, "f16", kV13_1, 0, 16, 5, 10},
    {kBf16, "bf16", kV13_1, 0, 16, 8, 7},
    {kF32, "f32", kV13_1, 0, 32, 8, 23},
    {kTf32, "tf32", kV13_1, 0, 19, 8, 10},
    {kF64, "f64", kV13_1, 0, 64, 11, 52},
    {kF8E4M3FN, "f8E4M3FN", kV13_1, 0, 8, 4, 3, TopExponent::kLastIsNan},
    {kF8E5M2, "f8E5M2", kV13_1, 0, 8, 5, 2},
    {kF8E8M0FNU, "f8E8M0FNU", kV13_2, 0, 8, 8, 0, TopExponent::kLastIsNan},
    {kF4E2M1FN, "f4E2M1FN", kV13_3, 0, 4, 2, 1, TopExponent::kFinite},
    {kF8E5M3FNU, "f8E5M3FNU", kV13_4, 0, 8, 5, 3, TopExponent::kLastIsNan},
    {kToken, "token", kV13_1},
    {kPointer, "ptr", kV13_1, 1},
    {kTile, "tile", kV13_1, 2},
    {kTensorView, "tensor_view", kV13_1, 2},
    {kPartitionView, "partition_view", kV13_1, 3},
    {kGatherScatterView, "gather_scatter_view", kV13_3, 3},
    {kStridedView, "strided_view", kV13_3, 3},
    {kFunction, "function", kV13_1, 4},
});

constexpr uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

Constant decode_float(const TypeInfo& format, uint64_t pattern) {
  const uint64_t mantissa = pattern & low_bits(format.mantissa_bits);
  const uint64_t exponent = (pattern >> format.mantissa_bits) & low_bits(format.exponent_bits);
  const double sign = pattern >> (format.exponent_bits + format.mantissa_bits) != 0 ? -1 : 1;
  if (exponent == low_bits(format.exponent_bits)) {
    const bool ieee = format.top_exponent == TopExponent::kInfinityAndNan;
    if (ieee && mantissa == 0) return {sign * std::numeric_limits<double>::infinity()};
    if (ieee || (format.top_exponent == TopExponent::kLastIsNan &&
                 mantissa == low_bits(format.mantissa_bits))) {
      return {std::numeric_limits<double>::quiet_NaN()};
    }
  }
  const bool subnormal = exponent == 0 && format.mantissa_bits > 0;
  const uint64_t significand = subnormal ? mantissa : mantissa + low_bits(format.mantissa_bits) + 1;
  const int scale = static_cast<int>(subnormal ? 1 : exponent) -
                    static_cast<int>(low_bits(format.exponent_bits - 1) + format.mantissa_bits);
  return {.value = sign * std::ldexp(static_cast<double>(significand), scale),
          .tolerance = std::ldexp(0.5, scale)};
}

/// Booleans are packed eight to a byte, and a single 00 or FF fills a tile of any size.
std::optional<Constant> uniform_boolean(const Type& tile, std::string_view bytes) {
  const auto bit = [&](uint64_t index) { return (bytes[index / 8] >> (index % 8)) & 1; };
  uint64_t elements = 1;
  for (const int64_t extent : tile.shape) elements *= extent;
  for (uint64_t index = 1; index < std::min<uint64_t>(elements, bytes.size() * 8); ++index) {
    if (bit(index) != bit(0)) return std::nullopt;
  }
  return Constant{int64_t{bit(0)}};
}

}  // namespace

const TypeInfo& type_info(uint64_t tag, Version version) {
  for (const TypeInfo& info : kTypes) {
    if (static_cast<uint64_t>(info.kind) == tag && info.since <= version) return info;
  }
  fail("bytecode {} has no type with tag {}", version.text(), tag);
}

const TypeInfo& type_info(TypeKind kind) {
  return type_info(static_cast<uint64_t>(kind), kNewestVersion);
}

Constant decode_scalar(const TypeInfo& scalar, uint64_t pattern) {
  pattern &= low_bits(scalar.bits);
  if (scalar.exponent_bits > 0) return decode_float(scalar, pattern);
  const bool negative = scalar.bits > 1 && pattern >> (scalar.bits - 1) != 0;
  return {static_cast<int64_t>(negative ? pattern | ~low_bits(scalar.bits) : pattern), scalar.bits};
}

std::optional<uint64_t> encode_float(const TypeInfo& format, double number) {
  const unsigned magnitude_bits = format.exponent_bits + format.mantissa_bits;
  const bool is_ieee = format.top_exponent == TopExponent::kInfinityAndNan;
  const uint64_t overflow =
      low_bits(magnitude_bits) & (is_ieee ? ~low_bits(format.mantissa_bits) : ~uint64_t{0});
  if (std::isnan(number)) {
    if (format.top_exponent == TopExponent::kFinite) return std::nullopt;
    return overflow | (uint64_t{1} << format.mantissa_bits >> 1);
  }
  if (std::signbit(number) && magnitude_bits == format.bits) return std::nullopt;
  const uint64_t sign = std::signbit(number) ? uint64_t{1} << magnitude_bits : 0;
  if (std::isinf(number)) return sign | overflow;

  // A format without a mantissa has no subnormal numbers, and no zero.
  const int64_t first_normal = format.mantissa_bits > 0 ? 1 : 0;
  const auto least =
      static_cast<int>(first_normal - static_cast<int64_t>(low_bits(format.exponent_bits - 1)));
  const int exponent = number == 0 ? least : std::max(std::ilogb(number), least);
  const auto significand = static_cast<int64_t>(std::nearbyint(
      std::ldexp(std::abs(number), static_cast<int>(format.mantissa_bits) - exponent)));
  // A significand that was rounded up to a power of two carries into the exponent.
  const int64_t pattern =
      (exponent - least + first_normal - 1) * (int64_t{1} << format.mantissa_bits) + significand;
  return sign | std::min<uint64_t>(std::max<int64_t>(pattern, 0), overflow);
}

std::optional<Constant> uniform_value(const TypeInfo& scalar, const Type& tile,
                                      std::string_view bytes) {
  const size_t width = (scalar.bits + 7) / 8;
  if (width == 0 || bytes.empty() || bytes.size() % width != 0) return std::nullopt;
  if (scalar.kind == kI1) return uniform_boolean(tile, bytes);
  // Every element equals the next.
  if (bytes.substr(width) != bytes.substr(0, bytes.size() - width)) return std::nullopt;
  uint64_t pattern = 0;
  std::memcpy(&pattern, bytes.data(), width);
  return decode_scalar(scalar, pattern);
}

}  // namespace plumbline::tileir
