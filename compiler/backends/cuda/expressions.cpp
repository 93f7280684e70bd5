#include "backends/cuda/expressions.h"

#include <array>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

using loops::Expression;
using loops::Op;
using loops::Type;

/// In the order of Op.
constexpr auto kOperators = std::to_array<std::string_view>(
    {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<="});

/// C does arithmetic on these as int.
bool is_promoted(Type type) {
  return type.bits() < 32;
}

std::string as_operand(const Expression& expression) {
  const bool is_cast = expression->op < Op::kEqual && is_promoted(expression->type);
  const bool needs_brackets =
      (expression->op <= Op::kSelect && !is_cast) || expression->op == Op::kOffset;
  return needs_brackets ? '(' + cuda_expression(expression) + ')' : cuda_expression(expression);
}

std::string as_signed(const Expression& expression) {
  // True is -1 as a signed number of one bit.
  if (expression->type == loops::kBool) return fmt::format("-i32({})", cuda_expression(expression));
  return fmt::format("{}({})", cuda_type(expression->type, true), cuda_expression(expression));
}

std::string literal(const loops::Node& node) {
  if (node.type == loops::kBool) return node.number != 0 ? "true" : "false";
  const bool is_wide = node.type.bits() == 64;
  const std::string_view suffix = is_wide ? "ull" : "u";
  if (!node.type.is_float())
    return fmt::format(fmt::runtime(node.number > UINT16_MAX ? "{:#x}{}" : "{}{}"), node.number,
                       suffix);
  const auto single = std::bit_cast<float>(static_cast<uint32_t>(node.number));
  const double value = is_wide ? std::bit_cast<double>(node.number) : single;
  if (!std::isfinite(value))
    return fmt::format("plumbc_bits_as<{}>({:#x}{})", cuda_type(node.type), node.number, suffix);
  std::string digits = is_wide ? fmt::format("{}", value) : fmt::format("{}", single);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  if (!is_wide) digits += 'f';
  return std::signbit(value) ? '(' + digits + ')' : digits;
}

std::string infix(const loops::Node& node) {
  const bool is_signed = node.is_signed && node.op != Op::kEqual && node.op != Op::kNotEqual;
  const auto side = is_signed ? as_signed : as_operand;
  std::string text =
      fmt::format("{} {} {}", side(node.operands[0]), kOperators.at(static_cast<size_t>(node.op)),
                  side(node.operands[1]));
  if (node.op >= Op::kEqual || (!is_signed && !is_promoted(node.type))) return text;
  return fmt::format("{}({})", cuda_type(node.type), text);
}

std::string conversion(const loops::Node& node) {
  const Expression& value = node.operands[0];
  std::string text =
      node.is_signed && !value->type.is_float() ? as_signed(value) : cuda_expression(value);
  if (value->type.is_float() && !node.type.is_float())
    text = fmt::format(
        "{}({})", cuda_type(node.type == loops::kBool ? loops::kI32 : node.type, node.is_signed),
        text);
  return node.type == loops::kBool ? fmt::format("bool(({}) & 1u)", text)
                                   : fmt::format("{}({})", cuda_type(node.type), text);
}

std::string reinterpretation(const loops::Node& node) {
  const Expression& value = node.operands[0];
  const bool has_float = value->type.is_float() || node.type.is_float();
  return fmt::format("{}<{}>({})", has_float ? "plumbc_bits_as" : "reinterpret_cast",
                     cuda_type(node.type), cuda_expression(value));
}

/// What C's library lacks is an intrinsic.
std::string library_name(const std::string& name) {
  return contains(name, '_') || name == "umul64hi" ? "__" + name : name;
}

}  // namespace

std::string cuda_type(Type type, bool is_signed) {
  if (type.is_pointer) return cuda_type(type.pointee(), is_signed) + '*';
  if (type.is_float()) return type == loops::kF32 ? "float" : "double";
  return type == loops::kBool ? "bool" : fmt::format("{}{}", is_signed ? 'i' : 'u', type.bits());
}

std::string cuda_expression(const Expression& expression) {
  const loops::Node& node = *expression;
  const loops::Expressions& operands = node.operands;
  switch (node.op) {
    case Op::kNumber:
      return literal(node);
    case Op::kVariable:
      return operands.empty() ? node.name
                              : fmt::format("{}[{}]", node.name, cuda_expression(operands[0]));
    case Op::kNegate:
      return '-' + as_operand(operands[0]);
    case Op::kSelect:
      return fmt::format("{} ? {} : {}", as_operand(operands[0]), as_operand(operands[1]),
                         as_operand(operands[2]));
    case Op::kConvert:
      return conversion(node);
    case Op::kBitcast:
      return reinterpretation(node);
    case Op::kOffset:
      return fmt::format("{} + {}", as_operand(operands[0]), as_signed(operands[1]));
    case Op::kGlobal:
      return fmt::format("plumbc_global{}", node.number);
    case Op::kBlockIndex:
    case Op::kBlockCount:
      return fmt::format("{}.{}", node.op == Op::kBlockIndex ? "blockIdx" : "gridDim",
                         "xyz"[node.number]);
    case Op::kLibrary:
    case Op::kCall:
      return fmt::format("{}({})", node.op == Op::kCall ? node.name : library_name(node.name),
                         join(operands, ", ", cuda_expression));
    default:
      return infix(node);
  }
}

std::string cuda_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '\n') {
      quoted += "\\n";
    } else if (byte == '"' || byte == '\\' || byte == '?') {
      // Two question marks might start a trigraph.
      quoted += {'\\', byte};
    } else {
      quoted += byte >= ' ' && byte <= '~' ? std::string(1, byte)
                                           : fmt::format("\\{:03o}", static_cast<uint8_t>(byte));
    }
  }
  return without_log_commands(quoted, "\\133") + '"';
}

}  // namespace plumbline::compiler
