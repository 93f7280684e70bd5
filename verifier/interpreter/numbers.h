#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

/// The types of PTX, and the formats of its floats.
namespace plumbline::interpreter {

struct Type {
  enum class Kind : uint8_t { kBits, kUnsigned, kSigned, kFloat, kPredicate };

  Kind kind = Kind::kBits;
  /// The bits of all lanes together.
  uint8_t bits = 64;
  uint8_t exponent_bits = 0;
  /// 2 for `f16x2` and `bf16x2`.
  uint8_t lanes = 1;

  bool operator==(const Type&) const = default;
  bool is_float() const { return kind == Kind::kFloat; }
  bool is_signed() const { return kind == Kind::kSigned; }
  size_t size() const { return (bits + 7U) / 8U; }
  uint64_t mask() const { return UINT64_MAX >> (64U - bits); }
  Type lane() const { return {kind, static_cast<uint8_t>(bits / lanes), exponent_bits}; }

  /// The low bits of `value`, widened by the sign of the type.
  uint64_t extend(uint64_t value) const {
    const unsigned spare = 64U - bits;
    return is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(value << spare) >> spare)
                       : value & mask();
  }
};

constexpr Type kPredicateType = {Type::Kind::kPredicate, 1};
constexpr Type kU32 = {Type::Kind::kUnsigned, 32};
constexpr Type kU64 = {Type::Kind::kUnsigned, 64};
constexpr Type kF16 = {Type::Kind::kFloat, 16, 5};
constexpr Type kBf16 = {Type::Kind::kFloat, 16, 8};
constexpr Type kF32 = {Type::Kind::kFloat, 32, 8};
constexpr Type kF64 = {Type::Kind::kFloat, 64, 11};

/// Without its dot. Nothing for one of more than 64 bits, and for floats of less than 16.
std::optional<Type> type_named(std::string_view name);

/// In the order of `rn`, `rz`, `rm` and `rp`.
enum class Rounding : uint8_t { kNearestEven, kTowardZero, kDown, kUp };

/// A long double holds each float and each integer exactly. These take a type of one lane.
long double float_value(Type type, uint64_t bits);
uint64_t float_bits(Type type, long double value, Rounding rounding = Rounding::kNearestEven);
/// Zero with the same sign for a subnormal number.
uint64_t flushed(Type type, uint64_t bits);
long double round_to_integer(long double value, Rounding rounding);
/// To [0, 1], and 0 for a NaN.
long double saturated(long double value);

constexpr uint64_t aligned_up(uint64_t number, uint64_t alignment) {
  return (number + alignment - 1) / alignment * alignment;
}

}  // namespace plumbline::interpreter
