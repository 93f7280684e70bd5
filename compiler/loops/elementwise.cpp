// Operations whose every element comes from the same element of each operand.
#include <algorithm>
#include <array>

#include "loops/numbers.h"
#include "loops/step.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

/// One element of an operation.
struct Lane {
  const Step& step;
  const std::vector<Tile>& operands;
  const Tile& result;
  /// As they are stored.
  Expressions given;

  Type type() const { return result.variable->type; }
  Expression value(size_t operand) const {
    const Expression number = decoded(step.out, *operands.at(operand).format, given.at(operand));
    return step.flag("flush_to_zero") ? flushed(step.out, number) : number;
  }
  Expressions values() const {
    Expressions all;
    for (size_t operand = 0; operand < given.size(); ++operand) all.push_back(value(operand));
    return all;
  }
  Expression store(const Expression& number) const {
    return encoded(step.out, *result.format,
                   step.flag("flush_to_zero") ? flushed(step.out, number) : number,
                   step.choice("rounding_mode"));
  }
};

struct Elementwise {
  std::string_view name;
  Expression (*compute)(const Lane&, const Elementwise&);
  Op op = Op::kAdd;
  /// A function of C's library.
  std::string_view function;
};

Expression integer_arithmetic(const Lane& lane, const Elementwise& row) {
  return binary(row.op, lane.given[0], lane.given[1]);
}

/// Where the rounding has a direction, libdevice has a function for it.
Expression float_arithmetic(const Lane& lane, const Elementwise& row) {
  const Expressions values = lane.values();
  const std::string_view direction = direction_of(lane.step.choice("rounding_mode"));
  const bool is_single = values[0]->type == kF32;
  if (direction.empty()) {
    return lane.store(values.size() == 2 ? binary(row.op, values[0], values[1])
                                         : math(std::string(row.function), values));
  }
  if (row.function == "fma")
    return lane.store(library(fmt::format("fma{}_{}", is_single ? "f" : "", direction), values));
  const Expressions operands =
      row.op == Op::kSubtract ? Expressions{values[0], negated(values[1])} : values;
  return lane.store(
      library(fmt::format("{}{}_{}", is_single ? 'f' : 'd', row.function, direction), operands));
}

Expression float_function(const Lane& lane, const Elementwise& row) {
  return lane.store(math(std::string(row.function), lane.values()));
}

Expression float_extreme(const Lane& lane, const Elementwise& row) {
  const Expressions values = lane.values();
  const Expression extreme = math(std::string(row.function), values);
  if (!lane.step.flag("propagate_nan")) return lane.store(extreme);
  const Expression are_numbers =
      binary(Op::kEqual, values[0], values[0]) & binary(Op::kEqual, values[1], values[1]);
  return lane.store(select(are_numbers, extreme, values[0] + values[1]));
}

Expression integer_extreme(const Lane& lane, const Elementwise& row) {
  const Expression is_less = binary(Op::kLess, lane.given[0], lane.given[1], lane.step.is_signed());
  const size_t if_less = row.name == "mini" ? 0 : 1;
  return select(is_less, lane.given[if_less], lane.given[1 - if_less]);
}

Expression compare(const Lane& lane, const Elementwise& row) {
  const bool is_float = row.name == "cmpf";
  Expressions sides = is_float ? lane.values() : lane.given;
  const std::string_view predicate = lane.step.choice("comparison_predicate");
  if (predicate.starts_with("greater")) std::swap(sides[0], sides[1]);
  Op op = predicate.ends_with("or_equal") ? Op::kLessOrEqual : Op::kLess;
  if (predicate == "equal") op = Op::kEqual;
  if (predicate == "not_equal") op = Op::kNotEqual;
  Expression holds = binary(op, sides[0], sides[1], lane.step.is_signed());
  const bool nan_holds = lane.step.choice("comparison_ordering") == "unordered";
  if (!is_float || nan_holds == (op == Op::kNotEqual)) return holds;
  const Expression has_nan =
      binary(Op::kNotEqual, sides[0], sides[0]) | binary(Op::kNotEqual, sides[1], sides[1]);
  return nan_holds ? holds | has_nan : holds & !has_nan;
}

Expression divide(const Lane& lane, const Elementwise& row) {
  return divided(lane.step.out, row.op, lane.given, lane.step.is_signed(),
                 lane.step.choice("rounding"));
}

/// As on a GPU, a shift by the width or more leaves only the sign.
Expression shift(const Lane& lane, const Elementwise& row) {
  const Expression last = number(lane.type(), lane.type().bits() - 1);
  const Expression fits = binary(Op::kLessOrEqual, lane.given[1], last);
  const Expression shifted =
      binary(row.op, lane.given[0], select(fits, lane.given[1], last), lane.step.is_signed());
  return lane.step.is_signed() ? shifted : select(fits, shifted, number(lane.type(), 0));
}

Expression high_product(const Lane& lane, const Elementwise& /*row*/) {
  if (lane.type() == kI64) return library("umul64hi", lane.given);
  const Expression product = convert(lane.given[0], kI64) * convert(lane.given[1], kI64);
  return convert(with(Op::kShiftRight, product, lane.type().bits()), lane.type());
}

Expression absolute(const Lane& lane, const Elementwise& /*row*/) {
  const Expression& value = lane.given[0];
  return select(binary(Op::kLess, value, number(lane.type(), 0), true), negated(value), value);
}

Expression negative(const Lane& lane, const Elementwise& row) {
  return row.name == "negi" ? negated(lane.given[0]) : lane.store(negated(lane.value(0)));
}

Expression integer_power(const Lane& lane, const Elementwise& /*row*/) {
  return lane.store(
      math("pow", {convert(lane.value(0), kF64), convert(lane.given[1], kF64, true)}));
}

Expression resize(const Lane& lane, const Elementwise& /*row*/) {
  return convert(lane.given[0], lane.type(), lane.step.is_signed());
}

Expression reinterpret(const Lane& lane, const Elementwise& /*row*/) {
  return bitcast(lane.given[0], lane.type());
}

Expression float_to_float(const Lane& lane, const Elementwise& /*row*/) {
  return lane.store(lane.value(0));
}

Expression float_to_integer(const Lane& lane, const Elementwise& /*row*/) {
  return saturated(lane.step.out, lane.value(0), lane.type(), lane.step.is_signed());
}

Expression integer_to_float(const Lane& lane, const Elementwise& /*row*/) {
  const bool is_direct =
      lane.type() == kF32 && direction_of(lane.step.choice("rounding_mode")).empty();
  return lane.store(convert(lane.given[0], is_direct ? kF32 : kF64, lane.step.is_signed()));
}

Expression advance(const Lane& lane, const Elementwise& /*row*/) {
  if (lane.result.format->bits == 4)
    fail("a pointer to {} cannot be moved", lane.result.format->name);
  return offset(lane.given[0], lane.given[1]);
}

Expression choose(const Lane& lane, const Elementwise& /*row*/) {
  return select(lane.given[0], lane.given[1], lane.given[2]);
}

constexpr auto kElementwise = std::to_array<Elementwise>({
    {"addi", integer_arithmetic, Op::kAdd},
    {"subi", integer_arithmetic, Op::kSubtract},
    {"muli", integer_arithmetic, Op::kMultiply},
    {"andi", integer_arithmetic, Op::kAnd},
    {"ori", integer_arithmetic, Op::kOr},
    {"xori", integer_arithmetic, Op::kXor},
    {"divi", divide, Op::kDivide},
    {"remi", divide, Op::kRemainder},
    {"shli", shift, Op::kShiftLeft},
    {"shri", shift, Op::kShiftRight},
    {"mulhii", high_product},
    {"mini", integer_extreme},
    {"maxi", integer_extreme},
    {"absi", absolute},
    {"negi", negative},
    {"cmpi", compare},

    {"addf", float_arithmetic, Op::kAdd, "add"},
    {"subf", float_arithmetic, Op::kSubtract, "add"},
    {"mulf", float_arithmetic, Op::kMultiply, "mul"},
    {"divf", float_arithmetic, Op::kDivide, "div"},
    {.name = "fma", .compute = float_arithmetic, .function = "fma"},
    {.name = "sqrt", .compute = float_arithmetic, .function = "sqrt"},
    {.name = "minf", .compute = float_extreme, .function = "fmin"},
    {.name = "maxf", .compute = float_extreme, .function = "fmax"},
    {.name = "absf", .compute = float_function, .function = "fabs"},
    {.name = "remf", .compute = float_function, .function = "fmod"},
    {.name = "fpowf", .compute = float_function, .function = "pow"},
    {"fpowi", integer_power},
    {"negf", negative},
    {"cmpf", compare},

    {"exti", resize},
    {"trunci", resize},
    {"ftof", float_to_float},
    {"ftoi", float_to_integer},
    {"itof", integer_to_float},
    {"bitcast", reinterpret},
    {"int_to_ptr", reinterpret},
    {"ptr_to_int", reinterpret},
    {"ptr_to_ptr", reinterpret},
    {"offset", advance},
    {"select", choose},
});

/// Tile IR and C's library name these alike.
constexpr auto kFunctions =
    std::to_array<std::string_view>({"atan2", "ceil", "cos", "cosh", "exp", "exp2", "floor", "log",
                                     "log2", "rsqrt", "sin", "sinh", "tan", "tanh"});

}  // namespace

bool lower_elementwise(const Step& step) {
  const auto* found = std::ranges::find(kElementwise, step.name(), &Elementwise::name);
  if (found == kElementwise.end() && std::ranges::count(kFunctions, step.name()) == 0) return false;
  const Elementwise row = found != kElementwise.end()
                              ? *found
                              : Elementwise{.compute = float_function, .function = step.name()};
  const std::vector<Tile> operands = step.operands();
  if (std::ranges::count_if(step.operation.spec->fields, &tileir::FieldSpec::holds_operands) !=
      std::ssize(operands))
    fail("an operand is not a tile");
  const Tile& result = step.result();
  fill(step.out, result, [&](const Expression& index) {
    Lane lane{step, operands, result};
    for (const Tile& operand : operands) {
      if (operand.size() != result.size()) fail("its tiles differ in size");
      lane.given.push_back(operand[index]);
    }
    return row.compute(lane, row);
  });
  return true;
}

}  // namespace plumbline::compiler::loops
