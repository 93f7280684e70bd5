#include "expand/values/scalar.h"

#include <array>
#include <cerrno>
#include <cmath>
#include <compare>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

[[noreturn]] void overflow() {
  reject("an integer of more than 127 bits is not supported");
}

Integer multiply(Integer left, Integer right, bool may_wrap) {
  Integer product = 0;
  if (__builtin_mul_overflow(left, right, &product) && !may_wrap) overflow();
  return product;
}

Integer add(Integer left, Integer right) {
  Integer sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) overflow();
  return sum;
}

Integer negate(Integer number) {
  return multiply(number, -1, false);
}

Integer power(Integer base, Integer exponent, bool may_wrap) {
  if (exponent == 0) return 1;
  const Integer half = power(base, exponent / 2, may_wrap);
  return multiply(multiply(half, half, may_wrap), exponent % 2 != 0 ? base : 1, may_wrap);
}

Integer floor_divide(Integer left, Integer right) {
  if (right == 0) reject("division by zero");
  if (right == -1) return negate(left);
  return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

Integer fold_integers(std::string_view operation, Integer left, Integer right, bool may_wrap) {
  if (operation == "+") return add(left, right);
  if (operation == "-") return add(left, negate(right));
  if (operation == "*") return multiply(left, right, may_wrap);
  if (operation == "//") return floor_divide(left, right);
  if (operation == "cdiv") return negate(floor_divide(negate(left), right));
  if (operation == "%") return left - multiply(floor_divide(left, right), right, false);
  if (operation == "**") return power(left, right, may_wrap);
  if (operation == "&") return left & right;
  if (operation == "|") return left | right;
  if (operation == "^") return left ^ right;
  if (right < 0) reject("the shift count is negative");
  if (operation == "<<") return multiply(left, power(2, right, may_wrap), may_wrap);
  return left >> (right < 127 ? right : 127);
}

double fold_reals(std::string_view operation, double left, double right) {
  if (operation == "+") return left + right;
  if (operation == "-") return left - right;
  if (operation == "*") return left * right;
  if (operation == "atan2") return std::atan2(left, right);
  if (operation == "**") {
    if (left == 0 && right < 0) reject("division by zero");
    if (left < 0 && right != std::floor(right)) reject("a complex number is not supported");
    return std::pow(left, right);
  }
  if (operation != "/" && operation != "//" && operation != "%") {
    reject("'{}' takes integers, not floats", operation);
  }
  if (right == 0) reject("division by zero");
  if (operation == "/") return left / right;
  const double remainder = std::fmod(left, right);
  const bool wraps = remainder != 0 && (remainder < 0) != (right < 0);
  if (operation == "//") return std::round((left - remainder) / right) - (wraps ? 1 : 0);
  return wraps ? remainder + right : std::copysign(remainder, right);
}

}  // namespace

double to_real(const Scalar& scalar) {
  return std::visit([](auto number) { return static_cast<double>(number); }, scalar);
}

Integer to_integer(const Scalar& scalar) {
  if (is_real(scalar) && !(std::abs(to_real(scalar)) < 0x1p127)) {
    reject("{} cannot become an integer", to_text(scalar));
  }
  return std::visit([](auto number) { return static_cast<Integer>(number); }, scalar);
}

std::string to_text(const Scalar& scalar) {
  if (const auto* truth = std::get_if<bool>(&scalar)) return *truth ? "True" : "False";
  if (!is_real(scalar)) return fmt::format("{}", to_integer(scalar));
  const std::string text = fmt::format("{}", to_real(scalar));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

Scalar parse_scalar(std::string_view text, bool is_float) {
  const std::string spelled(trim(text));
  char* end = nullptr;
  errno = 0;
  const Scalar parsed = is_float ? Scalar(std::strtod(spelled.c_str(), &end))
                                 : Integer{std::strtoll(spelled.c_str(), &end, 10)};
  if (spelled.empty() || end != spelled.data() + spelled.size() || (errno != 0 && !is_float)) {
    reject("'{}' does not spell {}", text, is_float ? "a float" : "an integer of 64 bits");
  }
  return parsed;
}

const DType* natural_dtype(const Scalar& scalar) {
  if (std::holds_alternative<bool>(scalar)) return dtype("bool");
  if (is_real(scalar)) return dtype("f32");
  for (const DType* wide : {dtype("i32"), dtype("i64"), dtype("u64")}) {
    if (to_integer(scalar) >= wide->lowest() && to_integer(scalar) <= wide->highest()) return wide;
  }
  reject("{} fits no integer dtype", to_text(scalar));
}

uint64_t bit_pattern(const Scalar& scalar, const DType* in) {
  if (in->is_bool()) return to_real(scalar) != 0 ? 1 : 0;
  if (in->is_integer()) {
    return static_cast<uint64_t>(to_integer(scalar)) & (~uint64_t{0} >> (64 - in->bits()));
  }
  const std::optional<uint64_t> pattern =
      in->is_float() ? tileir::encode_float(tileir::type_info(in->kind), to_real(scalar))
                     : std::nullopt;
  if (!pattern) reject("{} has no value {}", in->text(), to_text(scalar));
  return *pattern;
}

Scalar convert(const Scalar& scalar, const DType* to) {
  const uint64_t pattern = bit_pattern(scalar, to);
  if (to->is_bool()) return pattern != 0;
  if (to->is_integer() && !to->is_signed) return Integer{pattern};
  const Literal value = tileir::decode_scalar(tileir::type_info(to->kind), pattern).value;
  if (to->is_integer()) return Integer{std::get<int64_t>(value)};
  return std::get<double>(value);
}

Scalar fold(std::string_view operation, const Scalar& left, const Scalar& right, bool may_wrap) {
  if (operation == "min") return fold_comparison(">", left, right) ? right : left;
  if (operation == "max") return fold_comparison("<", left, right) ? right : left;
  if (is_real(left) || is_real(right) || operation == "/" || operation == "atan2" ||
      (operation == "**" && to_integer(right) < 0)) {
    return fold_reals(operation, to_real(left), to_real(right));
  }
  const Integer result = fold_integers(operation, to_integer(left), to_integer(right), may_wrap);
  if (std::holds_alternative<bool>(left) && std::holds_alternative<bool>(right) &&
      operation.find_first_of("&|^") == 0) {
    return result != 0;
  }
  return result;
}

bool fold_comparison(std::string_view operation, const Scalar& left, const Scalar& right) {
  const std::partial_ordering order = is_real(left) || is_real(right)
                                          ? to_real(left) <=> to_real(right)
                                          : to_integer(left) <=> to_integer(right);
  if (operation == "!=") return !std::is_eq(order);
  if (std::is_eq(order)) return operation.ends_with('=');
  return (std::is_lt(order) && operation.starts_with('<')) ||
         (std::is_gt(order) && operation.starts_with('>'));
}

double fold_function(std::string_view name, double argument) {
  using Function = double (*)(double);
  static constexpr auto kFunctions = std::to_array<std::pair<std::string_view, Function>>({
      {"acos", ::acos},
      {"asin", ::asin},
      {"atan", ::atan},
      {"ceil", ::ceil},
      {"cos", ::cos},
      {"cosh", ::cosh},
      {"erf", ::erf},
      {"exp", ::exp},
      {"exp2", ::exp2},
      {"expm1", ::expm1},
      {"fabs", ::fabs},
      {"floor", ::floor},
      {"log", ::log},
      {"log10", ::log10},
      {"log1p", ::log1p},
      {"log2", ::log2},
      {"sin", ::sin},
      {"sinh", ::sinh},
      {"sqrt", ::sqrt},
      {"tan", ::tan},
      {"tanh", ::tanh},
      {"trunc", ::trunc},
      {"rsqrt", [](double number) { return 1 / std::sqrt(number); }},
  });
  for (const auto& [known, function] : kFunctions) {
    if (known != name) continue;
    const double result = function(argument);
    if (std::isfinite(result) || !std::isfinite(argument)) return result;
  }
  reject("{}({}) has no finite value", name, to_text(argument));
}

}  // namespace plumbline::compiler
