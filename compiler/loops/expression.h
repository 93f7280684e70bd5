#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

/// Expressions over single numbers, which every target can print. None has an effect, and a target
/// may evaluate both sides of a choice.
namespace plumbline::compiler::loops {

/// Integers have no sign. Narrower floats are kept as their bits.
enum class Scalar : uint8_t { kBool, kI8, kI16, kI32, kI64, kF32, kF64 };

struct Type {
  Scalar scalar = Scalar::kBool;
  /// To global memory that holds such scalars.
  bool is_pointer = false;

  unsigned bits() const;
  size_t bytes() const { return (bits() + 7) / 8; }
  bool is_float() const { return !is_pointer && scalar >= Scalar::kF32; }
  Type pointee() const { return {scalar}; }
  Type pointer() const { return {scalar, true}; }
  auto operator<=>(const Type&) const = default;
};

constexpr Type kBool{Scalar::kBool};
constexpr Type kI8{Scalar::kI8};
constexpr Type kI16{Scalar::kI16};
constexpr Type kI32{Scalar::kI32};
constexpr Type kI64{Scalar::kI64};
constexpr Type kF32{Scalar::kF32};
constexpr Type kF64{Scalar::kF64};

/// The narrowest that has this many bits.
Type integer_type(unsigned bits);

enum class Op : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  /// As in C: only kNotEqual holds for a NaN.
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kNegate,
  kSelect,
  /// Keeps the value. To kBool, it keeps the lowest bit.
  kConvert,
  kBitcast,
  /// A pointer, some elements further.
  kOffset,
  kNumber,
  /// A variable, or with an operand one element of it.
  kVariable,
  /// The address of a global.
  kGlobal,
  /// The block's index along the axis `number`.
  kBlockIndex,
  kBlockCount,
  /// A function of libdevice, without its `__nv_`.
  kLibrary,
  /// A function of the module.
  kCall,
};

struct Node;

class Expression {
 public:
  explicit Expression(Node node);
  const Node* operator->() const { return node_.get(); }
  const Node& operator*() const { return *node_; }

 private:
  std::shared_ptr<const Node> node_;
};

using Expressions = std::vector<Expression>;

struct Node {
  Op op = Op::kNumber;
  Type type;
  Expressions operands;
  /// The operands are taken as signed, or the result of a conversion from a float.
  bool is_signed = false;
  /// A number's bits; for a variable, how many elements it has.
  uint64_t number = 0;
  std::string name;
};

Expression number(Type type, uint64_t bits);
Expression real(Type type, double value);
/// `op` is kBlockIndex or kBlockCount.
Expression of_grid(Op op, uint64_t axis);
/// Both have one type. Throws Error if not.
Expression binary(Op op, const Expression& left, const Expression& right, bool is_signed = false);
Expression negated(const Expression& value);
Expression select(const Expression& condition, const Expression& chosen, const Expression& other);
Expression convert(const Expression& value, Type type, bool is_signed = false);
Expression bitcast(const Expression& value, Type type);
Expression offset(const Expression& pointer, const Expression& elements);
/// The call's result has the type of its first argument.
Expression library(std::string name, const Expressions& arguments);
/// `name` is that of the function for doubles, such as `sin`.
Expression math(const std::string& name, const Expressions& arguments);

// All are unsigned. A plain number takes the type of the other side.
Expression operator+(const Expression& left, const Expression& right);
Expression operator-(const Expression& left, const Expression& right);
Expression operator*(const Expression& left, const Expression& right);
Expression operator&(const Expression& left, const Expression& right);
Expression operator|(const Expression& left, const Expression& right);
Expression operator!(const Expression& condition);
Expression with(Op op, const Expression& left, uint64_t right);

}  // namespace plumbline::compiler::loops
