#include "expand/operations/arithmetic.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

struct BinaryOperation {
  /// As `fold` spells it.
  std::string_view symbol;
  std::string_view function;
  /// Tile IR's operations. One that is empty means that the category is refused.
  std::string_view on_integers;
  std::string_view on_floats;
  std::string_view predicate;

  bool is_bitwise() const { return symbol.find_first_of("&|^") == 0; }
};

constexpr auto kBinary = std::to_array<BinaryOperation>({
    {"+", "add", "addi", "addf"},
    {"-", "sub", "subi", "subf"},
    {"*", "mul", "muli", "mulf"},
    {"/", "truediv", "", "divf"},
    {"//", "floordiv", "divi", "divf"},
    {"cdiv", "cdiv", "divi", ""},
    {"%", "mod", "remi", "remf"},
    {"**", "pow", "", "fpowf"},
    {"atan2", "atan2", "", "atan2"},
    {"min", "minimum", "mini", "minf"},
    {"max", "maximum", "maxi", "maxf"},
    {"&", "bitwise_and", "andi", ""},
    {"|", "bitwise_or", "ori", ""},
    {"^", "bitwise_xor", "xori", ""},
    {"<<", "bitwise_lshift", "shli", ""},
    {">>", "bitwise_rshift", "shri", ""},
    {"==", "equal", "cmpi", "cmpf", "equal"},
    {"!=", "not_equal", "cmpi", "cmpf", "not_equal"},
    {"<", "less", "cmpi", "cmpf", "less_than"},
    {"<=", "less_equal", "cmpi", "cmpf", "less_than_or_equal"},
    {">", "greater", "cmpi", "cmpf", "greater_than"},
    {">=", "greater_equal", "cmpi", "cmpf", "greater_than_or_equal"},
});

const BinaryOperation& binary_named(std::string_view name) {
  for (const BinaryOperation& operation : kBinary) {
    if (operation.symbol == name || operation.function == name) return operation;
  }
  reject("'{}' is not an operation on tiles", name);
}

bool takes_rounding(std::string_view operation, std::string_view mode, const DType* type) {
  const bool is_directed = mode == "nearest_even" || mode == "zero" || mode.ends_with("_inf");
  if (operation == "exp" || operation == "tanh") {
    return (mode == "full" || mode == "approx") && type == dtype("f32");
  }
  const bool is_fast = (mode == "approx" && (operation == "divf" || operation == "sqrt")) ||
                       (mode == "full" && operation == "divf");
  return is_directed || (is_fast && type == dtype("f32"));
}

void apply(const FloatOptions& options, Draft& draft, const DType* type) {
  const std::string_view operation = draft.operation.spec->name;
  if (!options.rounding.empty()) {
    if (!type->is_float() || !takes_rounding(operation, options.rounding, type)) {
      reject("{} on {} has no rounding mode {}", operation, type->text(), options.rounding);
    }
    draft.choose("rounding_mode", options.rounding);
  }
  if (options.flush_to_zero && type != dtype("f32")) {
    reject("flush_to_zero is for float32, not {}", type->text());
  }
  draft.flag("flush_to_zero", options.flush_to_zero);
  draft.flag("propagate_nan", options.propagate_nan && type->is_float());
}

const DType* operand_dtype(const BinaryOperation& operation, const Value& left,
                           const Value& right) {
  const bool is_true_division = operation.symbol == "/";
  if (is_true_division && !dtype_of(left)->is_float() && !dtype_of(right)->is_float()) {
    return dtype("f32");
  }
  const DType* type = promote(left, right);
  const bool takes_booleans = operation.is_bitwise() || !operation.predicate.empty();
  if (type->category > Category::kFloat || (type->is_bool() && !takes_booleans) ||
      (type->is_float() ? operation.on_floats : operation.on_integers).empty()) {
    const bool is_constant_power =
        operation.symbol == "**" && type->is_integer() && left.is<Number>() && right.is<Number>();
    if (is_constant_power) return type;
    reject("'{}' does not take {}; convert it with astype()", operation.symbol, type->text());
  }
  return type;
}

/// Tile IR's remainder has the sign of the dividend, and Python's that of the divisor.
Value with_sign_of_divisor(Builder& builder, const Tile& remainder, const Tile& divisor) {
  const auto combine = [&](std::string_view name, const Value& left, const Value& right) {
    return binary(builder, name, left, right);
  };
  const Value is_negative = combine("<", divisor, integer(0));
  const Value differs = combine("^", combine("<", remainder, integer(0)), is_negative);
  const Value moved = select(builder, differs, combine("+", remainder, divisor), remainder);
  const Value zero = remainder.dtype->is_float()
                         ? select(builder, is_negative, Number{-0.0, remainder.dtype}, Number{0.0})
                         : Value(remainder);
  return select(builder, combine("==", remainder, integer(0)), zero, moved);
}

Value emit_binary(Builder& builder, const BinaryOperation& operation, const Tile& left,
                  const Tile& right, const FloatOptions& options) {
  const DType* type = left.dtype;
  Draft draft(type->is_float() ? operation.on_floats : operation.on_integers, {left.id, right.id});
  if (draft.has("signedness")) draft.choose("signedness", type->signedness());
  apply(options, draft, type);
  if (draft.has("rounding")) {
    const std::string_view down = type->is_signed ? "negative_inf" : "zero";
    draft.choose("rounding", operation.symbol == "cdiv" ? "positive_inf" : down);
  }
  if (!operation.predicate.empty()) {
    draft.choose("comparison_predicate", operation.predicate);
    if (type->is_float() && operation.symbol != "!=")
      draft.choose("comparison_ordering", "ordered");
    return builder.tile(std::move(draft), dtype("bool"), left.shape);
  }
  const Tile result = builder.tile(std::move(draft), type, left.shape);
  if (operation.symbol == "%" && type->is_signed)
    return with_sign_of_divisor(builder, result, right);
  return operation.symbol == "//" && type->is_float() ? unary(builder, "floor", result) : result;
}

/// `type` is null for plain numbers.
Value fold_binary(const BinaryOperation& operation, Scalar left, Scalar right, const DType* type) {
  if (type != nullptr) {
    left = convert(left, type);
    right = convert(right, type);
  }
  if (!operation.predicate.empty()) return boolean(fold_comparison(operation.symbol, left, right));
  const Scalar result = fold(operation.symbol, left, right, type != nullptr);
  return Number{type != nullptr ? convert(result, type) : result, type};
}

bool is_nan(const Number& number) {
  return std::isnan(to_real(number.scalar));
}

Scalar fold_unary(std::string_view name, const Scalar& operand) {
  const double real = to_real(operand);
  if (name == "abs" && !std::signbit(real)) return operand;
  if (name == "abs" || name == "negative") {
    return is_real(operand) ? Scalar(-real) : fold("-", Integer{0}, operand);
  }
  const double result = fold_function(name, real);
  return name == "floor" || name == "ceil" ? Scalar(to_integer(result)) : Scalar(result);
}

Value invert(Builder& builder, const Value& operand) {
  const DType* type = dtype_of(operand);
  if (type->is_bool()) return binary(builder, "^", operand, boolean(true));
  if (!type->is_integer()) reject("'~' does not take {}", type->text());
  const bool is_plain = operand.is<Number>() && operand.get<Number>().dtype == nullptr;
  return binary(builder, "^", operand, integer(type->is_signed || is_plain ? -1 : type->highest()));
}

/// `name` is "negative", "abs" or a function of floats.
Value emit_unary(Builder& builder, std::string_view name, const Value& operand,
                 const FloatOptions& options) {
  const bool keeps_integers = name == "negative" || name == "abs";
  const DType* type = dtype_of(operand);
  if (name == "abs" && type->category <= Category::kInteger && !type->is_signed) return operand;
  if (type->category > Category::kFloat ||
      (!type->is_float() && (name == "floor" || name == "ceil"))) {
    reject("{} does not take {}; convert it with astype()", name, type->text());
  }
  if (!type->is_float() && !keeps_integers) type = dtype("f32");
  if (type->is_bool()) type = dtype("i32");
  if (const auto* number = operand.as<Number>();
      number != nullptr && std::isfinite(to_real(number->scalar))) {
    return Number{convert(fold_unary(name, number->scalar), type), type};
  }
  const Tile tile = to_tile(builder, operand, type, shape_of(operand));
  const std::string operation =
      keeps_integers ? fmt::format("{}{}", name.substr(0, 3), type->is_float() ? 'f' : 'i')
                     : std::string(name);
  Draft draft(operation, {tile.id});
  apply(options, draft, type);
  return builder.tile(std::move(draft), type, tile.shape);
}

}  // namespace

Value binary(Builder& builder, std::string_view name, const Value& left, const Value& right,
             const FloatOptions& options) {
  const BinaryOperation& operation = binary_named(name);
  const auto* first = left.as<Number>();
  const auto* second = right.as<Number>();
  // The host has one rounding mode, and its own idea of which NaN wins.
  const bool folds = first != nullptr && second != nullptr && options.rounding.empty() &&
                     !options.flush_to_zero &&
                     (!operation.symbol.starts_with('m') || (!is_nan(*first) && !is_nan(*second)));
  if (folds && first->dtype == nullptr && second->dtype == nullptr) {
    return fold_binary(operation, first->scalar, second->scalar, nullptr);
  }
  const DType* type = operand_dtype(operation, left, right);
  if (folds) return fold_binary(operation, first->scalar, second->scalar, type);
  const Shape shape = broadcast_shapes(shape_of(left), shape_of(right));
  const Tile lhs = to_tile(builder, left, type, shape);
  return emit_binary(builder, operation, lhs, to_tile(builder, right, type, shape), options);
}

Value unary(Builder& builder, std::string_view name, const Value& operand,
            const FloatOptions& options) {
  const auto* number = operand.as<Number>();
  const bool is_plain = number != nullptr && number->dtype == nullptr;
  if (name == "isnan") return binary(builder, "!=", operand, operand);
  if (name == "not") return invert(builder, convert(builder, operand, dtype("bool")));
  if (name == "~" && is_plain) return Number{fold("^", number->scalar, Integer{-1})};
  if (name == "~" || name == "bitwise_not") return invert(builder, operand);
  if (name == "+")
    return dtype_of(operand)->is_bool() ? binary(builder, "+", operand, integer(0)) : operand;
  if (name == "-") name = "negative";
  return is_plain ? Number{fold_unary(name, number->scalar)}
                  : emit_unary(builder, name, operand, options);
}

Value select(Builder& builder, const Value& condition, const Value& if_true,
             const Value& if_false) {
  const DType* type = promote(if_true, if_false);
  const Shape shape = broadcast_shapes(shape_of(condition),
                                       broadcast_shapes(shape_of(if_true), shape_of(if_false)));
  return builder.tile(Draft("select", {to_tile(builder, condition, dtype("bool"), shape).id,
                                       to_tile(builder, if_true, type, shape).id,
                                       to_tile(builder, if_false, type, shape).id}),
                      type, shape);
}

}  // namespace plumbline::compiler
