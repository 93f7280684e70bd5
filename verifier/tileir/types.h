#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/constant.h"
#include "tileir/version.h"

namespace plumbline::tileir {

enum class TypeId : uint32_t {};

/// The values are the tags in bytecode.
enum class TypeKind : uint8_t {
  kI1 = 0,
  kI8 = 1,
  kI16 = 2,
  kI32 = 3,
  kI64 = 4,
  kF16 = 5,
  kBf16 = 6,
  kF32 = 7,
  kTf32 = 8,
  kF64 = 9,
  kF8E4M3FN = 10,
  kF8E5M2 = 11,
  kPointer = 12,
  kTile = 13,
  kTensorView = 14,
  kPartitionView = 15,
  kFunction = 16,
  kToken = 17,
  kF8E8M0FNU = 18,
  kF4E2M1FN = 19,
  kGatherScatterView = 20,
  kStridedView = 21,
  kI4 = 22,
  kF8E5M3FNU = 130,
};

/// What the highest exponent of a float format means.
enum class TopExponent : uint8_t { kInfinityAndNan, kLastIsNan, kFinite };

struct TypeInfo {
  TypeKind kind;
  std::string_view name;
  Version since;
  /// A type refers only to types of a lower level, so none contains itself.
  unsigned level = 0;
  /// Zero unless it is a number. A float has exponent bits, and a sign if a bit is left for one.
  unsigned bits = 0;
  unsigned exponent_bits = 0;
  unsigned mantissa_bits = 0;
  TopExponent top_exponent = TopExponent::kInfinityAndNan;
};

/// Throws Error if `version` has no type with this tag.
const TypeInfo& type_info(uint64_t tag, Version version);
const TypeInfo& type_info(TypeKind kind);

constexpr int64_t kDynamicExtent = INT64_MIN;

/// Each kind uses the fields that it needs.
struct Type {
  TypeKind kind = TypeKind::kI1;
  /// A pointer's pointee, a tile's or tensor view's element, or another view's tensor view.
  TypeId element{};
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  std::vector<int64_t> dimension_map;
  uint64_t sparse_dimension = 0;
  std::optional<uint64_t> pointer_kind;
  std::optional<uint64_t> padding;
  std::vector<TypeId> parameters;
  std::vector<TypeId> results;

  auto operator<=>(const Type&) const = default;
};

/// The number that `pattern` encodes in a scalar type.
Constant decode_scalar(const TypeInfo& scalar, uint64_t pattern);

/// The pattern of the value nearest to `number` in a float type, ties to even. Too large a number
/// becomes infinity, or NaN in a format without it, or the largest value in one with neither.
/// Nothing if the format has no such sign, or no NaN.
std::optional<uint64_t> encode_float(const TypeInfo& format, double number);

/// The value of a constant's bytes if every element of the tile is the same.
std::optional<Constant> uniform_value(const TypeInfo& scalar, const Type& tile,
                                      std::string_view bytes);

}  // namespace plumbline::tileir
