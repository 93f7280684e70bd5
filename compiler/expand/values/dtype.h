#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "syntax/tree.h"
#include "tileir/types.h"

namespace plumbline::compiler {

/// In the order of promotion.
enum class Category : uint8_t {
  kBool,
  kInteger,
  kFloat,
  /// For storage and matrix products, with no arithmetic and no implicit conversion.
  kRestrictedFloat,
  kPointer,
};

/// There is one object for each, so dtypes compare by address.
struct DType {
  /// In `cuda.tile`.
  std::string_view name;
  /// In `--args`.
  std::string_view short_name;
  tileir::TypeKind kind;
  Category category;
  bool is_signed = false;
  const DType* pointee = nullptr;

  /// In memory.
  unsigned bits() const;
  bool is_bool() const { return category == Category::kBool; }
  bool is_integer() const { return category == Category::kInteger; }
  bool is_float() const {
    return category == Category::kFloat || category == Category::kRestrictedFloat;
  }
  /// The least value of an integer dtype.
  Integer lowest() const;
  Integer highest() const;
  std::string_view signedness() const { return is_signed ? "signed" : "unsigned"; }
  std::string text() const;
};

/// The dtypes of numbers.
std::span<const DType> dtypes();
/// By either name. Null if there is none.
const DType* find_dtype(std::string_view name);
/// By either name, which must exist.
const DType* dtype(std::string_view name);
const DType* pointer_to(const DType* pointee);

/// What an operation on the two gives. Null if one must be converted first.
const DType* common_dtype(const DType* left, const DType* right);

}  // namespace plumbline::compiler
