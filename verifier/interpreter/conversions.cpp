// cvt.
#include <algorithm>
#include <cmath>

#include "interpreter/decoder.h"

namespace plumbline::interpreter {
namespace {

/// The bits of a conversion's variant.
constexpr uint8_t kToWholeNumber = 1;
constexpr uint8_t kClampsNegatives = 2;

long double value_to_convert(const Operation& operation, uint64_t bits) {
  const Type from = operation.sources[0].type;
  if (!from.is_float())
    return from.is_signed() ? static_cast<long double>(static_cast<int64_t>(bits))
                            : static_cast<long double>(bits);
  const long double value =
      float_value(from, operation.flushes && from == kF32 ? flushed(from, bits) : bits);
  return (operation.variant & kToWholeNumber) != 0 ? round_to_integer(value, operation.rounding)
                                                   : value;
}

uint64_t convert_to_integer(const Operation& operation, const Inputs& in) {
  const Type to = operation.type;
  const long double value = value_to_convert(operation, in[0]);
  if (std::isnan(value))
    return to.bits == 64 || operation.sources[0].type == kF64 ? uint64_t{1} << (to.bits - 1U) : 0;
  if (!to.is_signed()) return static_cast<uint64_t>(std::clamp<long double>(value, 0, to.mask()));
  const long double highest = to.mask() >> 1U;
  return static_cast<int64_t>(std::clamp(value, -highest - 1, highest));
}

/// Of two sources, the first goes to the upper lane.
uint64_t convert_to_float(const Operation& operation, const Inputs& in) {
  const Type to = operation.type.lane();
  uint64_t all = 0;
  for (size_t index = 0; index < operation.sources.size(); ++index) {
    long double value = value_to_convert(operation, in[index]);
    if (operation.saturates) value = saturated(value);
    if ((operation.variant & kClampsNegatives) != 0 && value < 0) value = 0;
    const uint64_t bits = float_bits(to, value, operation.rounding);
    all = all << 16U | (operation.flushes && to == kF32 ? flushed(to, bits) : bits);
  }
  return all;
}

}  // namespace

bool decode_conversion(Decoder& in, Operation& operation) {
  if (in.opcode() != "cvt") return false;
  const Type to = operation.type = in.take_type();
  const Type from = in.take_type();
  if (from.lanes != 1) fail("the interpreter lacks conversions of pairs");
  std::optional<uint8_t> rounding = in.choose({"rni", "rzi", "rmi", "rpi"});
  if (rounding) operation.variant |= kToWholeNumber;
  if (!rounding) rounding = in.choose({"rn", "rz", "rm", "rp"});
  operation.rounding = static_cast<Rounding>(rounding.value_or(0));
  operation.flushes = in.accept("ftz");
  operation.saturates = in.accept("sat");
  if (in.accept("relu")) operation.variant |= kClampsNegatives;
  operation.is_bitwise = !to.is_float() && !from.is_float() && !operation.saturates;
  operation.compute = {to.is_float() ? convert_to_float : convert_to_integer};
  if (operation.is_bitwise)
    operation.compute = {[](const Operation& /*own*/, const Inputs& inputs) { return inputs[0]; }};
  operation.run = run_computation;
  operation.results = {in.result(to)};
  for (size_t lane = 0; lane < to.lanes; ++lane) operation.sources.push_back(in.source(from));
  return true;
}

}  // namespace plumbline::interpreter
