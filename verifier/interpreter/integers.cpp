// Arithmetic and logic on integers.
#include <algorithm>
#include <array>
#include <bit>

#include "interpreter/decoder.h"
#include "support/text.h"

namespace plumbline::interpreter {
namespace {

using Op = const Operation&;
using In = const Inputs&;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Wide wide(Op op, uint64_t value) {
  return op.type.is_signed() ? Wide{static_cast<int64_t>(value)} : Wide{value};
}

uint64_t low_bits(uint64_t count) {
  return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1;
}

uint64_t high_product(Op op, In in) {
  const UnsignedWide product =
      static_cast<UnsignedWide>(wide(op, in[0])) * static_cast<UnsignedWide>(wide(op, in[1]));
  return static_cast<uint64_t>(product >> op.type.bits);
}

uint64_t low_product(Op /*op*/, In in) {
  return in[0] * in[1];
}

uint64_t product_of_24_bits(Op op, In in) {
  const Type narrow = {op.type.kind, 24};
  return narrow.extend(in[0]) * narrow.extend(in[1]);
}

uint64_t clamped_to_32_bits(uint64_t value) {
  return std::clamp<int64_t>(static_cast<int64_t>(value), INT32_MIN, INT32_MAX);
}

// The carry is the last source. Where an instruction takes none, that input is 0.

UnsignedWide sum_with_carry(Op op, In in) {
  return UnsignedWide{in[0] & op.type.mask()} + (in[1] & op.type.mask()) + in[2];
}

UnsignedWide difference_with_borrow(Op op, In in) {
  return UnsignedWide{in[0] & op.type.mask()} - (in[1] & op.type.mask()) - in[2];
}

template <Compute Product>
UnsignedWide product_with_carry(Op op, In in) {
  return sum_with_carry(op, {Product(op, in), in[2], in[3]});
}

template <UnsignedWide (*Whole)(Op, In)>
constexpr std::array<Compute, 2> kWithCarry = {
    [](Op op, In in) { return static_cast<uint64_t>(Whole(op, in)); },
    [](Op op, In in) { return static_cast<uint64_t>(Whole(op, in) >> op.type.bits); }};

uint64_t shift_right(Op op, In in) {
  return static_cast<uint64_t>(wide(op, in[0]) >> std::min<uint64_t>(in[1], 64));
}

template <bool IsLeft, bool Clamps>
uint64_t funnel_shift(Op /*op*/, In in) {
  const uint64_t count = Clamps ? std::min<uint64_t>(in[2], 32) : in[2] % 32;
  return (in[1] << 32U | in[0]) >> (IsLeft ? 32 - count : count);
}

uint64_t extract_field(Op op, In in) {
  const uint64_t length = in[2] & 0xffU;
  const uint64_t field = shift_right(op, {in[0], in[1] & 0xffU}) & low_bits(length);
  return length == 0 || length >= 64
             ? field
             : Type{op.type.kind, static_cast<uint8_t>(length)}.extend(field);
}

uint64_t insert_field(Op /*op*/, In in) {
  const uint64_t position = in[2] & 0xffU;
  if (position >= 64) return in[1];
  const uint64_t field = low_bits(in[3] & 0xffU) << position;
  return (in[1] & ~field) | (in[0] << position & field);
}

/// All ones if there is none.
uint64_t highest_bit(Op op, In in) {
  const uint64_t bits = wide(op, in[0]) < 0 ? ~in[0] : in[0];
  return static_cast<uint64_t>(std::bit_width(bits)) - 1;
}

uint64_t shift_to_highest_bit(Op op, In in) {
  const uint64_t bit = highest_bit(op, in);
  return bit == UINT64_MAX ? bit : op.type.bits - 1 - bit;
}

uint64_t reversed_bits(Op op, In in) {
  uint64_t reversed = 0;
  for (unsigned bit = 0; bit < op.type.bits; ++bit) reversed = reversed << 1U | (in[0] >> bit & 1U);
  return reversed;
}

uint64_t permuted_bytes(Op /*op*/, In in) {
  uint64_t result = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const uint64_t selector = in[2] >> (4 * byte);
    const uint64_t chosen = (in[1] << 32U | in[0]) >> (8 * (selector & 7U)) & 0xffU;
    result |= ((selector & 8U) != 0 ? (chosen >> 7U) * 0xff : chosen) << (8 * byte);
  }
  return result;
}

uint64_t by_truth_table(Op /*op*/, In in) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const auto column = [&](size_t source) {
      return (row << source & 4U) != 0 ? in[source] : ~in[source];
    };
    if ((in[3] >> row & 1U) != 0) result |= column(0) & column(1) & column(2);
  }
  return result;
}

uint64_t extended_from(Op op, uint64_t value, uint64_t bits) {
  return bits == 0 ? 0 : Type{op.type.kind, static_cast<uint8_t>(bits)}.extend(value);
}

/// The result of a division by zero is not specified, and counts as unwritten.
void run_division(Thread& thread, const Operation& operation) {
  if (thread.read(operation.sources[1]).bits == 0) return thread.write(operation.results[0], {});
  run_computation(thread, operation);
}

struct IntegerForm {
  /// The mnemonic without its type.
  std::string_view name;
  /// The operation's results, a space, and its sources: `t` has the type, `w` twice its width, and
  /// `u` is a `u32`. `c` is the carry, which is not written as an operand.
  std::string_view operands;
  std::array<Compute, 2> compute;
  bool is_bitwise = false;
};

constexpr auto kIntegerForms = std::to_array<IntegerForm>({
    {"add", "t tt", {[](Op, In in) { return in[0] + in[1]; }}},
    {"add.sat", "t tt", {[](Op, In in) { return clamped_to_32_bits(in[0] + in[1]); }}},
    {"add.cc", "tc tt", kWithCarry<sum_with_carry>},
    {"addc", "t ttc", kWithCarry<sum_with_carry>},
    {"addc.cc", "tc ttc", kWithCarry<sum_with_carry>},
    {"sub", "t tt", {[](Op, In in) { return in[0] - in[1]; }}},
    {"sub.sat", "t tt", {[](Op, In in) { return clamped_to_32_bits(in[0] - in[1]); }}},
    {"sub.cc", "tc tt", kWithCarry<difference_with_borrow>},
    {"subc", "t ttc", kWithCarry<difference_with_borrow>},
    {"subc.cc", "tc ttc", kWithCarry<difference_with_borrow>},
    {"mul.lo", "t tt", {low_product}},
    {"mul.hi", "t tt", {high_product}},
    {"mul.wide", "w tt", {low_product}},
    {"mad.lo", "t ttt", {[](Op, In in) { return in[0] * in[1] + in[2]; }}},
    {"mad.hi", "t ttt", kWithCarry<product_with_carry<high_product>>},
    {"mad.wide", "w ttw", {[](Op, In in) { return in[0] * in[1] + in[2]; }}},
    {"mad.lo.cc", "tc ttt", kWithCarry<product_with_carry<low_product>>},
    {"mad.hi.cc", "tc ttt", kWithCarry<product_with_carry<high_product>>},
    {"madc.lo", "t tttc", kWithCarry<product_with_carry<low_product>>},
    {"madc.hi", "t tttc", kWithCarry<product_with_carry<high_product>>},
    {"madc.lo.cc", "tc tttc", kWithCarry<product_with_carry<low_product>>},
    {"madc.hi.cc", "tc tttc", kWithCarry<product_with_carry<high_product>>},
    {"mul24.lo", "t tt", {product_of_24_bits}},
    {"mul24.hi", "t tt", {[](Op op, In in) { return product_of_24_bits(op, in) >> 16U; }}},
    {"div", "t tt", {[](Op op, In in) {
       return static_cast<uint64_t>(wide(op, in[0]) / wide(op, in[1]));
     }}},
    {"rem", "t tt", {[](Op op, In in) {
       return static_cast<uint64_t>(wide(op, in[0]) % wide(op, in[1]));
     }}},
    {"neg", "t t", {[](Op, In in) { return -in[0]; }}},
    {"abs", "t t", {[](Op op, In in) { return wide(op, in[0]) < 0 ? -in[0] : in[0]; }}},
    {"min", "t tt", {[](Op op, In in) {
       return wide(op, in[0]) < wide(op, in[1]) ? in[0] : in[1];
     }}},
    {"max", "t tt", {[](Op op, In in) {
       return wide(op, in[0]) < wide(op, in[1]) ? in[1] : in[0];
     }}},
    {"sad", "t ttt", {[](Op op, In in) {
       return in[2] + (wide(op, in[0]) < wide(op, in[1]) ? in[1] - in[0] : in[0] - in[1]);
     }}},
    {"and", "t tt", {[](Op, In in) { return in[0] & in[1]; }}, true},
    {"or", "t tt", {[](Op, In in) { return in[0] | in[1]; }}, true},
    {"xor", "t tt", {[](Op, In in) { return in[0] ^ in[1]; }}},
    {"not", "t t", {[](Op, In in) { return ~in[0]; }}, true},
    {"cnot", "t t", {[](Op, In in) -> uint64_t { return in[0] == 0 ? 1 : 0; }}},
    {"lop3", "t tttu", {by_truth_table}},
    {"shl", "t tu", {[](Op, In in) { return in[1] >= 64 ? 0 : in[0] << in[1]; }}, true},
    {"shr", "t tu", {shift_right}, true},
    {"shf.l.wrap", "t ttu", {funnel_shift<true, false>}, true},
    {"shf.l.clamp", "t ttu", {funnel_shift<true, true>}, true},
    {"shf.r.wrap", "t ttu", {funnel_shift<false, false>}, true},
    {"shf.r.clamp", "t ttu", {funnel_shift<false, true>}, true},
    {"bfe", "t tuu", {extract_field}, true},
    {"bfi", "t ttuu", {insert_field}, true},
    {"prmt", "t ttu", {permuted_bytes}, true},
    {"brev", "t t", {reversed_bits}, true},
    {"bmsk.clamp", "t uu", {[](Op, In in) { return in[0] >= 32 ? 0 : low_bits(in[1]) << in[0]; }}},
    {"bmsk.wrap", "t uu", {[](Op, In in) { return low_bits(in[1] % 32) << (in[0] % 32); }}},
    {"szext.clamp",
     "t tu",
     {[](Op op, In in) { return extended_from(op, in[0], std::min<uint64_t>(in[1], 32)); }},
     true},
    {"szext.wrap",
     "t tu",
     {[](Op op, In in) { return extended_from(op, in[0], in[1] % 32); }},
     true},
    {"popc", "u t", {[](Op, In in) -> uint64_t { return std::popcount(in[0]); }}},
    {"clz", "u t", {[](Op op, In in) -> uint64_t { return op.type.bits - std::bit_width(in[0]); }}},
    {"bfind", "u t", {highest_bit}},
    {"bfind.shiftamt", "u t", {shift_to_highest_bit}},
});

Operand operand_of_form(Decoder& in, char letter, Type type, bool is_result) {
  if (letter == 'c') return {kCarrySlot, kPredicateType};
  if (letter == 'u') type = kU32;
  if (letter == 'w') {
    if (type.bits > 32) fail("its result would have more than 64 bits");
    type.bits *= 2;
  }
  return is_result ? in.result(type) : in.source(type);
}

}  // namespace

bool decode_integer(Decoder& in, Operation& operation) {
  const auto* form = std::ranges::find_if(kIntegerForms, [&](const IntegerForm& one) {
    const size_t dot = std::min(one.name.find('.'), one.name.size());
    return one.name.substr(0, dot) == in.opcode() &&
           in.accept_modifiers(one.name.substr(std::min(dot + 1, one.name.size())));
  });
  if (form == kIntegerForms.end()) return false;
  operation.type = in.take_type();
  if (operation.type.is_float()) return false;
  operation.run = in.opcode() == "div" || in.opcode() == "rem" ? run_division : run_computation;
  operation.compute = form->compute;
  operation.is_bitwise = form->is_bitwise;
  bool is_result = true;
  for (const char letter : form->operands) {
    is_result = is_result && letter != ' ';
    if (letter == ' ') continue;
    (is_result ? operation.results : operation.sources)
        .push_back(operand_of_form(in, letter, operation.type, is_result));
  }
  return true;
}

}  // namespace plumbline::interpreter
