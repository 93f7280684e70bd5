#include "loops/expression.h"

#include <array>
#include <bit>

#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

bool is_integer(const Expression& value, uint64_t wanted) {
  return value->op == Op::kNumber && !value->type.is_float() && value->number == wanted;
}

void require_same_type(const Expression& left, const Expression& right) {
  if (left->type != right->type) fail("its operands differ in type");
}

}  // namespace

unsigned Type::bits() const {
  constexpr std::array<unsigned, 7> kBits = {1, 8, 16, 32, 64, 32, 64};
  return is_pointer ? 64 : kBits.at(static_cast<size_t>(scalar));
}

Type integer_type(unsigned bits) {
  for (const Type type : {kBool, kI8, kI16, kI32}) {
    if (bits <= type.bits()) return type;
  }
  return kI64;
}

Expression::Expression(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Expression number(Type type, uint64_t bits) {
  return Expression({.type = type, .number = bits & (~uint64_t{0} >> (64 - type.bits()))});
}

Expression of_grid(Op op, uint64_t axis) {
  return Expression({.op = op, .type = kI32, .number = axis});
}

Expression real(Type type, double value) {
  return number(type, type == kF64 ? std::bit_cast<uint64_t>(value)
                                   : std::bit_cast<uint32_t>(static_cast<float>(value)));
}

Expression binary(Op op, const Expression& left, const Expression& right, bool is_signed) {
  require_same_type(left, right);
  const bool compares = op >= Op::kEqual;
  const bool is_logical =
      op == Op::kAnd || op == Op::kOr || op == Op::kXor || op == Op::kEqual || op == Op::kNotEqual;
  // C would promote them, and not wrap.
  if (left->type == kBool && !is_logical) {
    const Expression wide =
        binary(op, convert(left, kI8, is_signed), convert(right, kI8, is_signed), is_signed);
    return convert(wide, kBool);
  }
  // Only what index arithmetic leaves, to keep the output readable.
  const uint64_t neutral = op == Op::kMultiply || op == Op::kDivide ? 1 : 0;
  if (op <= Op::kDivide && is_integer(right, neutral)) return left;
  if (op == Op::kAdd && is_integer(left, 0)) return right;
  if (op == Op::kMultiply && is_integer(left, 0)) return left;
  return Expression({op, compares ? kBool : left->type, {left, right}, is_signed});
}

Expression negated(const Expression& value) {
  if (!value->type.is_float()) return number(value->type, 0) - value;
  return Expression({Op::kNegate, value->type, {value}});
}

Expression select(const Expression& condition, const Expression& chosen, const Expression& other) {
  require_same_type(chosen, other);
  return Expression({Op::kSelect, chosen->type, {condition, chosen, other}});
}

Expression convert(const Expression& value, Type type, bool is_signed) {
  if (value->type == type) return value;
  if (is_integer(value, 0) && !type.is_pointer) return number(type, 0);
  return Expression({Op::kConvert, type, {value}, is_signed});
}

Expression bitcast(const Expression& value, Type type) {
  if (value->type.bits() != type.bits()) fail("its operand and its result differ in size");
  return value->type == type ? value : Expression({Op::kBitcast, type, {value}});
}

Expression offset(const Expression& pointer, const Expression& elements) {
  if (!pointer->type.is_pointer) fail("its operand is not a pointer");
  return Expression({Op::kOffset, pointer->type, {pointer, convert(elements, kI64, true)}});
}

Expression library(std::string name, const Expressions& arguments) {
  return Expression({.op = Op::kLibrary,
                     .type = arguments.front()->type,
                     .operands = arguments,
                     .name = std::move(name)});
}

Expression math(const std::string& name, const Expressions& arguments) {
  return library(arguments.front()->type == kF32 ? name + "f" : name, arguments);
}

Expression operator+(const Expression& left, const Expression& right) {
  return binary(Op::kAdd, left, right);
}

Expression operator-(const Expression& left, const Expression& right) {
  return binary(Op::kSubtract, left, right);
}

Expression operator*(const Expression& left, const Expression& right) {
  return binary(Op::kMultiply, left, right);
}

Expression operator&(const Expression& left, const Expression& right) {
  return binary(Op::kAnd, left, right);
}

Expression operator|(const Expression& left, const Expression& right) {
  return binary(Op::kOr, left, right);
}

Expression operator!(const Expression& condition) {
  return with(Op::kEqual, condition, 0);
}

Expression with(Op op, const Expression& left, uint64_t right) {
  return binary(op, left, number(left->type, right));
}

}  // namespace plumbline::compiler::loops
