// setp, set, testp and selp.
#include <array>
#include <cmath>
#include <compare>

#include "interpreter/decoder.h"

namespace plumbline::interpreter {
namespace {

/// A comparison's variant has a bit for each outcome that makes it true, and above those how it is
/// joined with a predicate.
constexpr uint8_t kLess = 1;
constexpr uint8_t kEqual = 2;
constexpr uint8_t kGreater = 4;
constexpr uint8_t kUnordered = 8;
constexpr unsigned kJoinShift = 4;

std::partial_ordering order_of(const Operation& operation, const Inputs& in) {
  const Type type = operation.sources[0].type;
  if (type.is_signed()) return static_cast<int64_t>(in[0]) <=> static_cast<int64_t>(in[1]);
  if (!type.is_float()) return in[0] <=> in[1];
  const auto value = [&](uint64_t bits) {
    return float_value(type, operation.flushes ? flushed(type, bits) : bits);
  };
  return value(in[0]) <=> value(in[1]);
}

template <bool IsComplement>
uint64_t compare(const Operation& operation, const Inputs& in) {
  const std::partial_ordering order = order_of(operation, in);
  uint8_t outcome = kUnordered;
  if (std::is_lt(order)) outcome = kLess;
  if (std::is_eq(order)) outcome = kEqual;
  if (std::is_gt(order)) outcome = kGreater;
  const uint64_t holds = ((operation.variant & outcome) != 0) != IsComplement ? 1 : 0;
  const std::array joined = {holds, holds & in[2], holds | in[2], holds ^ in[2]};
  return joined.at(operation.variant >> kJoinShift);
}

uint64_t compare_to_number(const Operation& operation, const Inputs& in) {
  const uint64_t holds = compare<false>(operation, in);
  return operation.type.is_float() ? float_bits(operation.type, holds) : -holds;
}

void decode_relation(Decoder& in, Operation& operation) {
  // In the order of their outcomes as a number, from 1.
  std::optional<uint8_t> relation = in.choose(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (!relation) relation = in.choose({"lo", "eq", "ls", "hi", "ne", "hs"});
  if (!relation) fail("it names no comparison");
  const std::optional<uint8_t> join = in.choose({"and", "or", "xor"});
  operation.variant = (*relation + 1U) | (join ? *join + 1U : 0U) << kJoinShift;
  operation.flushes = in.accept("ftz");
  const Type type = in.take_type();
  if (type.lanes != 1) fail("the interpreter lacks comparisons of pairs");
  operation.sources = {in.source(type), in.source(type)};
  if (join) operation.sources.push_back(in.source(kPredicateType));
}

uint64_t test_class(const Operation& operation, const Inputs& in) {
  const long double value = float_value(operation.type, in[0]);
  const bool is_subnormal = flushed(operation.type, in[0]) != in[0];
  const std::array holds = {std::isfinite(value),
                            std::isinf(value),
                            !std::isnan(value),
                            std::isnan(value),
                            std::isfinite(value) && !is_subnormal,
                            is_subnormal};
  return holds.at(operation.variant) ? 1 : 0;
}

void run_selection(Thread& thread, const Operation& operation) {
  const Cell choice = thread.read(operation.sources[2]);
  Cell chosen = thread.read(operation.sources[choice.bits != 0 ? 0 : 1]);
  if (choice.unwritten != 0) chosen.unwritten = UINT64_MAX;
  thread.write(operation.results[0], chosen);
}

}  // namespace

bool decode_comparison(Decoder& in, Operation& operation) {
  operation.run = run_computation;
  if (in.opcode() == "setp") {
    operation.results = in.result_and_predicate(kPredicateType);
    if (operation.results.back().slot == kSinkSlot) operation.results.pop_back();
    operation.compute = {compare<false>, compare<true>};
    decode_relation(in, operation);
  } else if (in.opcode() == "set") {
    operation.type = in.take_type();
    operation.results = {in.result(operation.type)};
    operation.compute = {compare_to_number};
    decode_relation(in, operation);
  } else if (in.opcode() == "testp") {
    const std::optional<uint8_t> test =
        in.choose({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    operation.type = in.take_type();
    if (!test || (operation.type != kF32 && operation.type != kF64)) fail("it tests no float");
    operation.variant = *test;
    operation.results = {in.result(kPredicateType)};
    operation.sources = {in.source(operation.type)};
    operation.compute = {test_class};
  } else if (in.opcode() == "selp") {
    const Type type = in.take_type();
    operation.results = {in.result(type)};
    operation.sources = {in.source(type), in.source(type), in.source(kPredicateType)};
    operation.run = run_selection;
  } else {
    return false;
  }
  return true;
}

}  // namespace plumbline::interpreter
