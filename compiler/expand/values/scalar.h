#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "expand/values/dtype.h"

/// Python's numbers, at compile time. What Python would raise is a Rejection.
namespace plumbline::compiler {

using Scalar = std::variant<bool, Integer, double>;

double to_real(const Scalar& scalar);
/// Towards zero.
Integer to_integer(const Scalar& scalar);
inline bool is_real(const Scalar& scalar) {
  return std::holds_alternative<double>(scalar);
}
std::string to_text(const Scalar& scalar);
/// As `float("inf")` and `int("7")` do.
Scalar parse_scalar(std::string_view text, bool is_float);

/// The dtype that a number has when nothing gives it another.
const DType* natural_dtype(const Scalar& scalar);
/// Integers wrap, and floats round to the nearest.
Scalar convert(const Scalar& scalar, const DType* to);
/// The bits of `scalar` converted.
uint64_t bit_pattern(const Scalar& scalar, const DType* in);

/// `operation` is an operator of Python, or "min", "max", "cdiv" or "atan2". Where `may_wrap`,
/// only the low 64 bits of an integer result matter.
Scalar fold(std::string_view operation, const Scalar& left, const Scalar& right,
            bool may_wrap = false);
bool fold_comparison(std::string_view operation, const Scalar& left, const Scalar& right);
/// A function of one float, by its name in `math` or `cuda.tile`.
double fold_function(std::string_view name, double argument);

}  // namespace plumbline::compiler
