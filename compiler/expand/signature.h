#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expand/values/value.h"

namespace plumbline::compiler {

/// One of a kernel's arguments, as `--args` describes it.
struct ArgumentType {
  enum class Kind : uint8_t { kScalar, kArray, kArrayList, kTuple, kInstance, kConstant };

  Kind kind = Kind::kConstant;
  /// As it was written. For a constant, that is a Python expression; for an instance, it is its
  /// class.
  std::string text;
  /// For a scalar, only the element.
  ArrayLayout layout;
  std::vector<ArgumentType> items;
};

/// Tile IR's names are taken too, in any case: i1, f8E4M3FN. Null if there is none.
const DType* dtype_named(std::string_view name);

/// "f32[?,?]:aligned, list[f16[?]], i32, 64". Throws Error.
std::vector<ArgumentType> parse_signature(std::string_view text);

}  // namespace plumbline::compiler
