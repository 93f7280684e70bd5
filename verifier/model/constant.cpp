#include "model/constant.h"

#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

namespace plumbline {
namespace {

bool is_small_integer(double real) {
  return std::trunc(real) == real && std::abs(real) < 0x1p53;
}

}  // namespace

bool Constant::is(const Literal& literal) const {
  const double wanted = as_real(literal);
  if (const auto* real = std::get_if<double>(&value)) {
    if (std::isnan(*real)) return std::isnan(wanted);
    return *real == wanted || std::abs(*real - wanted) <= tolerance;
  }
  const auto* integer = std::get_if<int64_t>(&literal);
  if (integer == nullptr) return is_small_integer(wanted) && is(static_cast<int64_t>(wanted));
  return *integer == std::get<int64_t>(value) || *integer == unsigned_value();
}

std::optional<int64_t> Constant::unsigned_value() const {
  const auto* integer = std::get_if<int64_t>(&value);
  if (integer == nullptr || *integer >= 0 || bits >= 63) return std::nullopt;
  return *integer + (int64_t{1} << bits);
}

Literal Constant::shortest_literal() const {
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || !std::isfinite(*real)) return value;
  if (is_small_integer(*real)) return static_cast<int64_t>(*real);
  for (int digits = 1; digits < 17; ++digits) {
    const double rounded = std::strtod(fmt::format("{:.{}g}", *real, digits).c_str(), nullptr);
    if (std::abs(*real - rounded) < tolerance) return rounded;
  }
  return value;
}

double as_real(const Literal& literal) {
  return std::visit([](auto number) { return static_cast<double>(number); }, literal);
}

std::string to_string(const Literal& literal) {
  return std::visit([](auto number) { return fmt::format("{}", number); }, literal);
}

}  // namespace plumbline
