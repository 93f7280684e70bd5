#include "expand/values/dtype.h"

#include <algorithm>
#include <array>
#include <utility>

#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

using enum Category;
using tileir::TypeKind;

constexpr auto kNumbers = std::to_array<DType>({
    {"bool_", "bool", TypeKind::kI1, kBool},
    {"int32", "i32", TypeKind::kI32, kInteger, true},
    {"float32", "f32", TypeKind::kF32, kFloat, true},
    {"int8", "i8", TypeKind::kI8, kInteger, true},
    {"int16", "i16", TypeKind::kI16, kInteger, true},
    {"int64", "i64", TypeKind::kI64, kInteger, true},
    {"uint8", "u8", TypeKind::kI8, kInteger},
    {"uint16", "u16", TypeKind::kI16, kInteger},
    {"uint32", "u32", TypeKind::kI32, kInteger},
    {"uint64", "u64", TypeKind::kI64, kInteger},
    {"float16", "f16", TypeKind::kF16, kFloat, true},
    {"bfloat16", "bf16", TypeKind::kBf16, kFloat, true},
    {"float64", "f64", TypeKind::kF64, kFloat, true},
    {"tfloat32", "tf32", TypeKind::kTf32, kRestrictedFloat, true},
    {"float8_e4m3fn", "f8e4m3", TypeKind::kF8E4M3FN, kRestrictedFloat, true},
    {"float8_e5m2", "f8e5m2", TypeKind::kF8E5M2, kRestrictedFloat, true},
    {"float8_e8m0fnu", "f8e8m0", TypeKind::kF8E8M0FNU, kRestrictedFloat},
    {"float8_e5m3fnu", "f8e5m3", TypeKind::kF8E5M3FNU, kRestrictedFloat},
    {"float4_e2m1fn", "f4e2m1", TypeKind::kF4E2M1FN, kRestrictedFloat, true},
});

constexpr auto kPointers = [] {
  auto pointers = kNumbers;
  for (size_t index = 0; index < pointers.size(); ++index) {
    pointers[index] = {"pointer", "", TypeKind::kPointer, kPointer, false, &kNumbers[index]};
  }
  return pointers;
}();

}  // namespace

unsigned DType::bits() const {
  if (category == kPointer) return 64;
  if (kind == TypeKind::kTf32) return 32;
  return is_bool() ? 8 : tileir::type_info(kind).bits;
}

Integer DType::lowest() const {
  return is_signed ? -highest() - 1 : 0;
}

Integer DType::highest() const {
  return is_bool() ? 1 : (Integer{1} << (is_signed ? bits() - 1 : bits())) - 1;
}

std::string DType::text() const {
  return pointee != nullptr ? "pointer to " + pointee->text() : std::string(name);
}

std::span<const DType> dtypes() {
  return kNumbers;
}

const DType* find_dtype(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kNumbers, [&](const DType& each) { return each.name == name || each.short_name == name; });
  return found != kNumbers.end() ? found : nullptr;
}

const DType* dtype(std::string_view name) {
  const DType* found = find_dtype(name);
  if (found == nullptr) reject("there is no dtype {}", name);
  return found;
}

const DType* pointer_to(const DType* pointee) {
  if (pointee->category == kPointer) reject("a pointer to a pointer is not supported");
  return &kPointers.at(pointee - kNumbers.data());
}

const DType* common_dtype(const DType* left, const DType* right) {
  if (left == right) return left;
  if (std::pair(left->category, left->bits()) > std::pair(right->category, right->bits())) {
    std::swap(left, right);
  }
  if (right->category > kFloat) return nullptr;
  if (left->category != right->category) return right;
  return left->is_signed == right->is_signed && left->bits() < right->bits() ? right : nullptr;
}

}  // namespace plumbline::compiler
