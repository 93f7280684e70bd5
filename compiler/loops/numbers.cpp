#include "loops/numbers.h"

#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

using tileir::TopExponent;
using tileir::TypeInfo;
using tileir::TypeKind;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int64_t kDoubleBias = 1023;
constexpr unsigned kDoubleMantissa = 52;

/// tf32 is stored as the f32 of the same value.
unsigned padding_of(const TypeInfo& format) {
  return format.kind == TypeKind::kTf32 ? 32 - format.bits : 0;
}

struct FloatLayout {
  explicit FloatLayout(const TypeInfo& format)
      : mantissa(format.mantissa_bits),
        magnitude(format.exponent_bits + format.mantissa_bits),
        has_sign(magnitude < format.bits),
        first_normal(mantissa > 0 ? 1 : 0),
        bias((uint64_t{1} << (format.exponent_bits - 1)) - 1),
        overflow(tileir::encode_float(format, kInfinity).value_or(0)),
        largest(format.top_exponent == TopExponent::kFinite ? overflow : overflow - 1) {}

  unsigned mantissa;
  unsigned magnitude;
  bool has_sign;
  /// A format without a mantissa has no subnormal numbers, and no zero.
  uint64_t first_normal;
  uint64_t bias;
  /// Patterns.
  uint64_t overflow;
  uint64_t largest;
};

Expression larger(const Expression& value, uint64_t least) {
  const Expression limit = number(value->type, least);
  return select(binary(Op::kLess, value, limit, true), limit, value);
}

/// The value of an exponent field of f64.
Expression power_of_two(const Expression& exponent) {
  return bitcast(with(Op::kShiftLeft, exponent, kDoubleMantissa), kF64);
}

Expression decode(Writer& out, const TypeInfo& format, const Expression& stored) {
  const FloatLayout layout(format);
  const Expression bits = out.let(convert(stored, kI64));
  const Expression magnitude = out.let(with(Op::kAnd, bits, (uint64_t{1} << layout.magnitude) - 1));
  const Expression exponent =
      out.let(larger(with(Op::kShiftRight, magnitude, layout.mantissa), layout.first_normal));
  const Expression significand =
      magnitude - with(Op::kShiftLeft, with(Op::kSubtract, exponent, 1), layout.mantissa);
  const Expression unit =
      power_of_two(with(Op::kAdd, exponent, kDoubleBias - layout.bias - layout.mantissa));
  const Expression value = out.initialised(convert(convert(significand, kF64) * unit, kF32));
  out.when(binary(Op::kLess, number(kI64, layout.largest), magnitude), [&] {
    const Expression is_infinite =
        with(Op::kEqual, magnitude, layout.overflow) &
        number(kBool, format.top_exponent == TopExponent::kInfinityAndNan ? 1 : 0);
    out.assign(value, select(is_infinite, real(kF32, kInfinity), real(kF32, kNan)));
  });
  return select(binary(Op::kEqual, bits, magnitude), value, negated(value));
}

/// As tileir::encode_float does it, so that folding a constant changes no result.
Expression encode(Writer& out, const TypeInfo& format, const Expression& value,
                  std::string_view direction) {
  const FloatLayout layout(format);
  const Expression is_negative =
      out.let(binary(Op::kLess, bitcast(value, kI64), number(kI64, 0), true));
  const Expression size = out.let(math("fmin", {math("fabs", {value}), real(kF64, 0x1p200)}));
  const uint64_t least = kDoubleBias + layout.first_normal - layout.bias;
  const Expression exponent =
      out.let(larger(with(Op::kShiftRight, bitcast(size, kI64), kDoubleMantissa), least));
  const Expression units = out.let(
      binary(Op::kDivide, size, power_of_two(with(Op::kSubtract, exponent, layout.mantissa))));

  Expression rounded = math("rint", {units});
  Expression limit = number(kI64, layout.overflow);
  if (!direction.empty()) {
    const Expression is_upwards = number(kBool, direction == "ru" ? 1 : 0);
    const Expression grows =
        out.let(direction == "rz" ? number(kBool, 0) : binary(Op::kXor, is_negative, is_upwards));
    rounded = select(grows, math("ceil", {units}), math("floor", {units}));
    limit = select(grows | binary(Op::kEqual, math("fabs", {value}), real(kF64, kInfinity)), limit,
                   number(kI64, layout.largest));
  }
  // A significand that was rounded up to a power of two carries into the exponent.
  const Expression steps = with(Op::kSubtract, exponent, least + 1 - layout.first_normal);
  const Expression pattern =
      out.initialised(with(Op::kShiftLeft, steps, layout.mantissa) + convert(rounded, kI64, true));
  out.assign(pattern, larger(pattern, 0));
  out.when(binary(Op::kLess, number(kI64, layout.largest), pattern),
           [&] { out.assign(pattern, limit); });
  if (layout.has_sign)
    out.assign(pattern,
               pattern | with(Op::kShiftLeft, convert(is_negative, kI64), layout.magnitude));
  const Expression nan = number(kI64, tileir::encode_float(format, kNan).value_or(layout.largest));
  return convert(select(binary(Op::kEqual, value, value), pattern, nan), storage_of(format));
}

}  // namespace

Type storage_of(const TypeInfo& format) {
  if (format.kind == TypeKind::kI4)
    fail("elements of i4 are not supported, as no integer of this back end wraps at 4 bits");
  if (format.bits == 0) fail("elements of {} are not supported", format.name);
  if (format.kind == TypeKind::kF32) return kF32;
  return format.kind == TypeKind::kF64 ? kF64 : integer_type(format.bits);
}

Expression stored_number(const TypeInfo& format, uint64_t pattern) {
  return number(storage_of(format), (pattern & (~uint64_t{0} >> (64 - format.bits)))
                                        << padding_of(format));
}

Expressions elements_of(const TypeInfo& format, std::string_view bytes, size_t count) {
  const size_t width = (format.bits + 7) / 8;
  // Booleans are packed eight to a byte, and a single 00 or FF fills a tile of any size.
  const bool is_packed =
      format.kind == TypeKind::kI1 && bytes != std::string_view("\0", 1) && bytes != "\xff";
  if (!is_packed && bytes.size() == width) count = 1;
  if (bytes.size() != (is_packed ? (count + 7) / 8 : count * width))
    fail("its constant has the wrong size");
  Expressions elements;
  for (size_t index = 0; index < count; ++index) {
    uint64_t pattern = 0;
    std::memcpy(&pattern, &bytes[is_packed ? index / 8 : index * width], width);
    elements.push_back(stored_number(format, is_packed ? pattern >> index % 8 : pattern));
  }
  return elements;
}

Expression decoded(Writer& out, const TypeInfo& format, const Expression& stored) {
  if (format.exponent_bits == 0) fail("its operand is not a float");
  if (stored->type.is_float()) return stored;
  if (format.kind == TypeKind::kTf32) return bitcast(stored, kF32);
  return out.call(
      fmt::format("from_{}", format.name), {stored},
      [&](Writer& body, const Expressions& given) { return decode(body, format, given[0]); });
}

Expression encoded(Writer& out, const TypeInfo& format, const Expression& value,
                   std::string_view rounding) {
  if (format.exponent_bits == 0) fail("its result is not a float");
  const std::string_view direction = direction_of(rounding);
  if (storage_of(format).is_float() && (direction.empty() || value->type.bits() <= format.bits))
    return convert(value, storage_of(format));
  if (format.kind == TypeKind::kF32) {
    return Expression({.op = Op::kLibrary,
                       .type = kF32,
                       .operands = {value},
                       .name = fmt::format("double2float_{}", direction)});
  }
  // The least nudge decides a tie, and nothing else.
  const Expression wide = convert(value, kF64);
  const Expression pattern =
      out.call(fmt::format("to_{}{}{}", format.name, direction.empty() ? "" : "_", direction),
               {rounding == "nearest_away" ? wide * real(kF64, 1 + 0x1p-52) : wide},
               [&](Writer& body, const Expressions& given) {
                 return encode(body, format, given[0], direction);
               });
  return padding_of(format) == 0 ? pattern : with(Op::kShiftLeft, pattern, padding_of(format));
}

std::string_view direction_of(std::string_view rounding) {
  if (rounding == "zero") return "rz";
  if (rounding == "negative_inf") return "rd";
  return rounding == "positive_inf" ? "ru" : "";
}

Expression flushed(Writer& out, const Expression& value) {
  if (value->type != kF32) return value;
  return out.call("flush", {value}, [](Writer& /*body*/, const Expressions& given) {
    const Expression least = real(kF32, std::numeric_limits<float>::min());
    return select(binary(Op::kLess, math("fabs", given), least), given[0] * real(kF32, 0),
                  given[0]);
  });
}

Expression saturated(Writer& out, const Expression& value, Type type, bool is_signed) {
  const std::string name = fmt::format("to_{}{}", is_signed ? 'i' : 'u', type.bits());
  return out.call(name, {convert(value, kF64)}, [&](Writer& body, const Expressions& given) {
    const unsigned digits = type.bits() - (is_signed ? 1 : 0);
    const double end = std::ldexp(1.0, static_cast<int>(digits));
    const Expression result = body.initialised(number(type, 0));
    body.when(binary(Op::kLess, given[0], real(kF64, end)), [&] {
      body.assign(result, convert(math("fmax", {given[0], real(kF64, is_signed ? -end : 0)}), type,
                                  is_signed));
    });
    const Expression highest = number(type, digits == 0 ? 0 : ~uint64_t{0} >> (64 - digits));
    return select(binary(Op::kLessOrEqual, real(kF64, end), given[0]), highest, result);
  });
}

Expression divided(Writer& out, Op op, const Expressions& operands, bool is_signed,
                   std::string_view rounding) {
  const std::string_view direction = direction_of(rounding);
  const Type type = operands.front()->type;
  const std::string name = fmt::format("{}_{}{}_{}", op == Op::kDivide ? "divide" : "remainder",
                                       is_signed ? 'i' : 'u', type.bits(), direction);
  return out.call(name, operands, [&](Writer& body, const Expressions& given) {
    const Expression zero = number(type, 0);
    const Expression flips =
        body.let(is_signed ? with(Op::kEqual, given[1], ~uint64_t{0}) : number(kBool, 0));
    const Expression left = body.let(select(flips, negated(given[0]), given[0]));
    const Expression right =
        body.let(select(flips | with(Op::kEqual, given[1], 0), number(type, 1), given[1]));
    const Expression rest = binary(Op::kRemainder, left, right, is_signed);
    if (op == Op::kRemainder) return Expression(rest);
    const Expression quotient = binary(Op::kDivide, left, right, is_signed);
    const Expression is_inexact = binary(Op::kNotEqual, rest, zero);
    const Expression is_negative =
        binary(Op::kLess, binary(Op::kXor, left, right), zero, is_signed);
    if (direction == "rd") return quotient - convert(is_inexact & is_negative, type);
    return direction == "ru" ? quotient + convert(is_inexact & !is_negative, type) : quotient;
  });
}

}  // namespace plumbline::compiler::loops
