#include "interpreter/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/text.h"

namespace plumbline::interpreter {
namespace {

int mantissa_bits_of(Type type) {
  return type.bits - 1 - type.exponent_bits;
}

int bias_of(Type type) {
  return (1 << (type.exponent_bits - 1)) - 1;
}

uint64_t infinity_of(Type type) {
  return ((uint64_t{1} << type.exponent_bits) - 1) << mantissa_bits_of(type);
}

uint64_t sign_bit_of(Type type) {
  return uint64_t{1} << (type.bits - 1U);
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  if (name == "pred") return kPredicateType;
  if (name == "f16") return kF16;
  if (name == "bf16") return kBf16;
  if (name == "f32") return kF32;
  if (name == "f64") return kF64;
  if (name == "f16x2") return Type{Type::Kind::kFloat, 32, kF16.exponent_bits, 2};
  if (name == "bf16x2") return Type{Type::Kind::kFloat, 32, kBf16.exponent_bits, 2};
  const size_t kind = name.empty() ? std::string_view::npos : std::string_view("bus").find(name[0]);
  if (kind == std::string_view::npos) return std::nullopt;
  const uint8_t bits = number_in<uint8_t>(name.substr(1)).value_or(0);
  if (bits < 8 || bits > 64 || !std::has_single_bit(bits)) return std::nullopt;
  return Type{static_cast<Type::Kind>(kind), bits};
}

long double float_value(Type type, uint64_t bits) {
  if (type.bits == 64) return std::bit_cast<double>(bits);
  if (type.bits == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  const int width = mantissa_bits_of(type);
  const uint64_t magnitude = bits & (sign_bit_of(type) - 1);
  const int exponent = std::max(static_cast<int>(magnitude >> width), 1);
  long double value = std::scalbn(
      static_cast<long double>(magnitude - (static_cast<uint64_t>(exponent - 1) << width)),
      exponent - bias_of(type) - width);
  if (magnitude >= infinity_of(type)) value = magnitude == infinity_of(type) ? INFINITY : NAN;
  return (bits & sign_bit_of(type)) != 0 ? -value : value;
}

uint64_t float_bits(Type type, long double value, Rounding rounding) {
  if (std::isnan(value)) return sign_bit_of(type) - 1;
  const uint64_t sign = std::signbit(value) ? sign_bit_of(type) : 0;
  if (std::isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity_of(type));
  const int width = mantissa_bits_of(type);
  const int exponent = std::max(std::ilogb(value), 1 - bias_of(type));
  if (exponent > bias_of(type)) {
    const bool goes_outward = rounding == Rounding::kNearestEven ||
                              rounding == (sign != 0 ? Rounding::kDown : Rounding::kUp);
    return sign | (infinity_of(type) - (goes_outward ? 0 : 1));
  }
  // A mantissa that rounds up to a power of two carries into the exponent.
  const long double mantissa = round_to_integer(std::scalbn(value, width - exponent), rounding);
  return sign | ((static_cast<uint64_t>(exponent + bias_of(type) - 1) << width) +
                 static_cast<uint64_t>(std::fabs(mantissa)));
}

uint64_t flushed(Type type, uint64_t bits) {
  return (bits & infinity_of(type)) == 0 ? bits & sign_bit_of(type) : bits;
}

long double round_to_integer(long double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kTowardZero:
      return std::trunc(value);
    case Rounding::kDown:
      return std::floor(value);
    case Rounding::kUp:
      return std::ceil(value);
    default:
      return std::rint(value);
  }
}

long double saturated(long double value) {
  return value > 0 ? std::min(value, 1.0L) : 0;
}

}  // namespace plumbline::interpreter
