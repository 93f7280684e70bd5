#include "expand/builtins/python_numbers.h"

#include <bit>
#include <cmath>
#include <utility>

#include "expand/builtins/library.h"
#include "expand/values/object_operators.h"
#include "expand/values/objects.h"

namespace plumbline::compiler::builtin {
namespace {

Integer magnitude(const Call& call, std::string_view parameter) {
  const Integer number = call.integer(parameter);
  return number < 0 ? -number : number;
}

}  // namespace

Value to_number(Call& call) {
  if (const Value plain = as_plain(call["x"]); plain != call["x"])
    return call.invoke(find_builtin("builtins", call.name()), {plain});
  const bool is_float = call.name() == "float";
  if (const auto* text = call["x"].as<std::string>()) return Number{parse_scalar(*text, is_float)};
  return is_float ? Number{to_real(call.scalar("x"))} : integer(to_integer(call.scalar("x")));
}

Value to_bool(Call& call) {
  return test_truth(call.state(), call["x"]);
}

Value round_number(Call& call) {
  const Scalar& number = call.scalar("x");
  if (!is_real(number)) return integer(to_integer(number));
  const double real = to_real(number);
  return integer(
      to_integer(call.name() == "round" ? std::nearbyint(real) : fold_function(call.name(), real)));
}

Value math_function(Call& call) {
  const double first = to_real(call.scalar("x"));
  if (!call.has("y")) return Number{fold_function(call.name(), first)};
  return Number{fold(call.name() == "pow" ? "**" : "atan2", first, to_real(call.scalar("y")))};
}

Value logarithm(Call& call) {
  const double natural = fold_function("log", to_real(call.scalar("x")));
  if (!call.has("base")) return Number{natural};
  return Number{fold("/", natural, fold_function("log", to_real(call.scalar("base"))))};
}

Value is_finite(Call& call) {
  const double real = to_real(call.scalar("x"));
  if (call.name() == "isfinite") return boolean(std::isfinite(real));
  return boolean(call.name() == "isinf" ? std::isinf(real) : std::isnan(real));
}

Value greatest_divisor(Call& call) {
  const Integer product = magnitude(call, "x") * magnitude(call, "y");
  Integer divisor = magnitude(call, "x");
  for (Integer rest = magnitude(call, "y"); rest != 0;)
    divisor = std::exchange(rest, divisor % rest);
  return integer(call.name() == "gcd" || divisor == 0 ? divisor : product / divisor);
}

Value bit_length(Call& call) {
  return integer(std::bit_width(static_cast<uint64_t>(magnitude(call, "x"))));
}

}  // namespace plumbline::compiler::builtin
