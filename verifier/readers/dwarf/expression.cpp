#include "readers/dwarf/expression.h"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::dwarf {
namespace {

using StorageKind = Storage::Kind;

/// Operations with one shape, from `first` to `last`.
struct OperationShape {
  uint8_t first;
  uint8_t last;
  /// A digit for so many bytes, `u` and `s` for a LEB128, and `b` for a block with its length.
  std::string_view operands;
  int takes;
  int gives;
};

/// The operations that NVIDIA's tools or LLVM may write, beside the simple ones that have a meaning
/// here.
constexpr auto kOperationShapes = std::to_array<OperationShape>({
    {DW_OP_addr, DW_OP_addr, "8", 0, 1},
    {DW_OP_deref, DW_OP_deref, "", 1, 1},
    {DW_OP_const1u, DW_OP_const1s, "1", 0, 1},
    {DW_OP_const2u, DW_OP_const2s, "2", 0, 1},
    {DW_OP_const4u, DW_OP_const4s, "4", 0, 1},
    {DW_OP_const8u, DW_OP_const8s, "8", 0, 1},
    {DW_OP_constu, DW_OP_constu, "u", 0, 1},
    {DW_OP_consts, DW_OP_consts, "s", 0, 1},
    {DW_OP_dup, DW_OP_dup, "", 1, 2},
    {DW_OP_drop, DW_OP_drop, "", 1, 0},
    {DW_OP_over, DW_OP_over, "", 2, 3},
    {DW_OP_swap, DW_OP_swap, "", 2, 2},
    {DW_OP_xderef, DW_OP_xderef, "", 2, 1},
    {DW_OP_abs, DW_OP_abs, "", 1, 1},
    {DW_OP_and, DW_OP_mul, "", 2, 1},
    {DW_OP_neg, DW_OP_not, "", 1, 1},
    {DW_OP_or, DW_OP_plus, "", 2, 1},
    {DW_OP_plus_uconst, DW_OP_plus_uconst, "u", 1, 1},
    {DW_OP_shl, DW_OP_xor, "", 2, 1},
    {DW_OP_eq, DW_OP_ne, "", 2, 1},
    {DW_OP_lit0, DW_OP_reg31, "", 0, 1},
    {DW_OP_breg0, DW_OP_breg31, "s", 0, 1},
    {DW_OP_regx, DW_OP_regx, "u", 0, 1},
    {DW_OP_fbreg, DW_OP_fbreg, "s", 0, 1},
    {DW_OP_bregx, DW_OP_bregx, "us", 0, 1},
    {DW_OP_piece, DW_OP_piece, "u", 0, 0},
    {DW_OP_deref_size, DW_OP_deref_size, "1", 1, 1},
    {DW_OP_nop, DW_OP_nop, "", 0, 0},
    {DW_OP_bit_piece, DW_OP_bit_piece, "uu", 0, 0},
    {DW_OP_implicit_value, DW_OP_implicit_value, "b", 0, 1},
    {DW_OP_stack_value, DW_OP_stack_value, "", 1, 1},
});

/// By opcode; null for one that is not known.
constexpr auto kShapeOf = [] {
  std::array<const OperationShape*, 256> shapes{};
  for (const OperationShape& shape : kOperationShapes)
    std::fill(shapes.begin() + shape.first, shapes.begin() + shape.last + 1, &shape);
  return shapes;
}();

/// The bytes of the number, from the most significant, spell the name.
std::string register_named_by(uint64_t number) {
  const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
  std::string name(bytes.rbegin() + std::countl_zero(number) / 8, bytes.rend());
  if (!name.starts_with('%')) name = fmt::format("#{}", number);
  return name;
}

class ExpressionDecoder {
 public:
  explicit ExpressionDecoder(std::string_view bytes) : in_(bytes) {}

  Storage decode() && {
    while (!in_.at_end()) {
      const uint8_t opcode = in_.byte();
      if (opcode == DW_OP_nop) continue;
      const OperationShape* shape = kShapeOf.at(opcode);
      if (shape == nullptr) return not_understood(opcode);
      const bool is_piece = opcode == DW_OP_piece || opcode == DW_OP_bit_piece;
      if (is_closed_ && !is_piece) fail("an operation follows a register or a value");
      if (depth_ < shape->takes) fail("the operation {:#x} lacks an operand on the stack", opcode);
      depth_ = is_piece ? 0 : depth_ - shape->takes + shape->gives;
      is_closed_ = opcode == DW_OP_regx || opcode == DW_OP_stack_value ||
                   (opcode >= DW_OP_reg0 && opcode <= DW_OP_reg31);
      if (!apply(opcode, operands_of(*shape)) && stranger_ == 0) stranger_ = opcode;
      is_first_ = false;
    }
    if (is_first_) fail("it has no operation");
    return stranger_ != 0 ? not_understood(stranger_) : std::move(storage_);
  }

 private:
  using Operands = std::array<int64_t, 2>;

  static Storage not_understood(uint8_t opcode) {
    return {.kind = StorageKind::kNotUnderstood,
            .name = fmt::format("the operation {:#x}", opcode)};
  }

  Operands operands_of(const OperationShape& shape) {
    Operands operands{};
    for (size_t index = 0; index < shape.operands.size(); ++index) {
      const char form = shape.operands[index];
      int64_t& operand = operands.at(index);
      if (form == 'u' || form == 's') {
        operand = form == 'u' ? static_cast<int64_t>(in_.uleb()) : in_.sleb();
      } else {
        const std::string_view bytes = in_.take(form == 'b' ? in_.uleb() : form - '0');
        bytes.copy(reinterpret_cast<char*>(&operand), sizeof operand);
      }
    }
    return operands;
  }

  /// False if the expression is no longer one of the simple kinds.
  bool apply(uint8_t opcode, const Operands& operands) {
    if (is_first_) return start(opcode, operands);
    if (opcode == DW_OP_plus_uconst) {
      storage_.offset = static_cast<int64_t>(static_cast<uint64_t>(storage_.offset) +
                                             static_cast<uint64_t>(operands[0]));
      return true;
    }
    if (opcode != DW_OP_stack_value) return false;
    if (storage_.kind == StorageKind::kIndirect && storage_.offset == 0) {
      storage_.kind = StorageKind::kRegister;
      return true;
    }
    return std::exchange(storage_.kind, StorageKind::kConstant) == StorageKind::kBareNumber;
  }

  bool start(uint8_t opcode, const Operands& operands) {
    if (opcode == DW_OP_regx || opcode == DW_OP_bregx) {
      storage_.kind = opcode == DW_OP_regx ? StorageKind::kRegister : StorageKind::kIndirect;
      storage_.name = register_named_by(operands[0]);
      storage_.offset = operands[1];
      return true;
    }
    storage_.offset = operands[0];
    if (opcode == DW_OP_addr || opcode == DW_OP_fbreg) {
      storage_.kind = opcode == DW_OP_addr ? StorageKind::kSymbol : StorageKind::kFrame;
      if (opcode == DW_OP_fbreg) storage_.capacity = -static_cast<uint64_t>(operands[0]);
      return true;
    }
    storage_.kind = StorageKind::kBareNumber;
    if (opcode < DW_OP_lit0 || opcode > DW_OP_lit31)
      return opcode == DW_OP_constu || opcode == DW_OP_consts;
    storage_.offset = opcode - DW_OP_lit0;
    return true;
  }

  ByteCursor in_;
  Storage storage_;
  int depth_ = 0;
  bool is_first_ = true;
  /// Only a piece may follow.
  bool is_closed_ = false;
  /// The first operation that has no meaning here.
  uint8_t stranger_ = 0;
};

}  // namespace

Storage decode_expression(std::string_view bytes) {
  try {
    return ExpressionDecoder(bytes).decode();
  } catch (const Error& error) {
    return {.kind = StorageKind::kMalformed, .name = error.what()};
  }
}

}  // namespace plumbline::dwarf
