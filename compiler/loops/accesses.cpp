#include "loops/accesses.h"

#include "loops/numbers.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

bool is_shared(const Step& step) {
  return step.choice("memory_order") != "weak";
}

Expression pointer_to(const Address& address) {
  const Expression& index = address.index;
  if (address.format->bits == 4)
    return offset(address.base, binary(Op::kShiftRight, index, number(kI64, 1), true));
  return index->op == Op::kNumber && index->number == 0 ? address.base
                                                        : offset(address.base, index);
}

/// Within its byte, for an element of 4 bits.
Expression first_bit_of(const Address& address) {
  return with(Op::kMultiply, with(Op::kAnd, convert(address.index, kI8), 1), 4);
}

Expression atomic(Writer& out, std::string_view operation, const Expression& pointer,
                  const Expressions& values) {
  const Type type = integer_type(values.front()->type.bits());
  const Expression old = out.variable(type);
  Statement statement{
      Action::kAtomic, {old, bitcast(pointer, type.pointer())}, std::string(operation)};
  for (const Expression& value : values) statement.operands.push_back(bitcast(value, type));
  out.add(std::move(statement));
  return bitcast(old, values.front()->type);
}

/// Replaces the element by `change` of it, and gives the old one. Every target can exchange words
/// of 32 and 64 bits, so this tries that on the word around the element until nobody came between.
Expression retry(Writer& out, const Address& address,
                 const std::function<Expression(const Expression&)>& change) {
  const Type stored = address.base->type.pointee();
  const Type own = integer_type(stored.bits());
  const Type word = stored.bits() == 64 ? kI64 : kI32;
  const Expression place = out.let(bitcast(pointer_to(address), kI64));
  const Expression pointer =
      out.let(bitcast(with(Op::kAnd, place, ~uint64_t{word.bytes() - 1}), word.pointer()));
  const Expression shift =
      out.let(convert(with(Op::kMultiply, with(Op::kAnd, place, word.bytes() - 1), 8), word));
  const Expression mask =
      out.let(binary(Op::kShiftLeft, number(word, ~uint64_t{0} >> (64 - stored.bits())), shift));
  const Expression guess = out.initialised(number(word, 0));
  Expression old = out.variable(stored);
  out.add({Action::kLoop}, [&] {
    out.assign(old, bitcast(convert(binary(Op::kShiftRight, guess & mask, shift), own), stored));
    const Expression changed =
        binary(Op::kShiftLeft, convert(bitcast(change(old), own), word), shift);
    const Expression seen =
        atomic(out, "cas", pointer, {guess, (guess - (guess & mask)) | changed});
    out.when(binary(Op::kEqual, seen, guess), [&] { out.add({Action::kBreak}); });
    out.assign(guess, seen);
  });
  return old;
}

void require_whole_word(const Expression& value) {
  if (value->type.bits() < 32) fail("only a float's addition is atomic on fewer than 32 bits");
}

}  // namespace

Expression load_element(const Step& step, const Address& address) {
  Expression value = step.out.variable(address.base->type.pointee());
  step.out.add({.action = Action::kLoad,
                .operands = {value, pointer_to(address)},
                .is_volatile = is_shared(step)});
  if (address.format->bits == 1) return with(Op::kNotEqual, value, 0);
  if (address.format->bits != 4) return value;
  return with(Op::kAnd, binary(Op::kShiftRight, value, first_bit_of(address)), 0xf);
}

void store_element(const Step& step, const Address& address, const Expression& value) {
  if (value->type != storage_of(*address.format))
    fail("its value has another type than its memory");
  if (address.format->bits == 4) {
    // The other half of the byte may be another block's.
    const Expression shift = step.out.let(first_bit_of(address));
    retry(step.out, address, [&](const Expression& old) {
      const Expression own = old & binary(Op::kShiftLeft, number(kI8, 0xf), shift);
      return (old - own) | binary(Op::kShiftLeft, value, shift);
    });
    return;
  }
  step.out.add({.action = Action::kStore,
                .operands = {pointer_to(address), convert(value, address.base->type.pointee())},
                .is_volatile = is_shared(step)});
}

Expression update_element(const Step& step, const Address& address, std::string_view mode,
                          const Expression& value) {
  Writer& out = step.out;
  const tileir::TypeInfo& format = *address.format;
  if (mode == "addf") {
    return retry(out, address, [&](const Expression& old) {
      return encoded(out, format, decoded(out, format, old) + decoded(out, format, value));
    });
  }
  require_whole_word(value);
  return atomic(out, mode, pointer_to(address), {value});
}

Expression exchange_element_if(const Step& step, const Address& address, const Expression& expected,
                               const Expression& value) {
  require_whole_word(value);
  return atomic(step.out, "cas", pointer_to(address), {expected, value});
}

void ordered(const Step& step, const Writer::Body& accesses) {
  const std::string_view order = step.choice("memory_order");
  if (order == "release" || order == "acq_rel") step.out.add({Action::kFence});
  accesses();
  if (order == "acquire" || order == "acq_rel") step.out.add({Action::kFence});
}

}  // namespace plumbline::compiler::loops
