#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace plumbline {

/// A number as a person writes it.
using Literal = std::variant<int64_t, double>;

/// The value of a constant whose elements are all the same.
struct Constant {
  /// An integer is sign-extended; a boolean is 0 or 1.
  Literal value;
  /// For an integer.
  unsigned bits = 64;
  /// For a float: half the distance to its neighbour.
  double tolerance = 0;

  /// Whether `literal` becomes this value in the constant's type. So 0.1 is an f16's 0.09998, and
  /// since integers are signless, 255 and -1 are the same i8.
  bool is(const Literal& literal) const;
  /// 255 for an i8 of -1. Nothing but for a negative integer.
  std::optional<int64_t> unsigned_value() const;
  /// The literal with the fewest digits that `is` this value.
  Literal shortest_literal() const;
};

double as_real(const Literal& literal);
std::string to_string(const Literal& literal);

}  // namespace plumbline
