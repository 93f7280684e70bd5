// Arithmetic on floats.
#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>

#include "interpreter/decoder.h"

namespace plumbline::interpreter {

struct FloatForm {
  template <typename Function>
  constexpr FloatForm(std::string_view own_name, size_t count, Function function)
      : name(own_name), sources(count), single(function), twice(function), extended(function) {}

  std::string_view name;
  size_t sources;
  float (*single)(float, float, float);
  double (*twice)(double, double, double);
  long double (*extended)(long double, long double, long double);
};

namespace {

/// -0 is less than +0, and a NaN counts only if both are.
template <typename Float>
Float least_of(Float left, Float right) {
  if (std::isnan(left) || std::isnan(right)) return std::isnan(left) ? right : left;
  return left < right || (left == right && std::signbit(left)) ? left : right;
}

/// An approximation is given the exact result, rounded.
constexpr auto kFloatForms = std::to_array<FloatForm>({
    {"add", 2, [](auto a, auto b, auto) { return a + b; }},
    {"sub", 2, [](auto a, auto b, auto) { return a - b; }},
    {"mul", 2, [](auto a, auto b, auto) { return a * b; }},
    {"div", 2, [](auto a, auto b, auto) { return a / b; }},
    {"fma", 3, [](auto a, auto b, auto c) { return std::fma(a, b, c); }},
    {"mad", 3, [](auto a, auto b, auto c) { return std::fma(a, b, c); }},
    {"min", 2, [](auto a, auto b, auto) { return least_of(a, b); }},
    {"max", 2, [](auto a, auto b, auto) { return -least_of(-a, -b); }},
    {"abs", 1, [](auto a, auto, auto) { return std::fabs(a); }},
    {"neg", 1, [](auto a, auto, auto) { return -a; }},
    {"copysign", 2, [](auto a, auto b, auto) { return std::copysign(b, a); }},
    {"rcp", 1, [](auto a, auto, auto) { return 1 / a; }},
    {"sqrt", 1, [](auto a, auto, auto) { return std::sqrt(a); }},
    {"rsqrt", 1, [](auto a, auto, auto) { return 1 / std::sqrt(a); }},
    {"sin", 1, [](auto a, auto, auto) { return std::sin(a); }},
    {"cos", 1, [](auto a, auto, auto) { return std::cos(a); }},
    {"ex2", 1, [](auto a, auto, auto) { return std::exp2(a); }},
    {"lg2", 1, [](auto a, auto, auto) { return std::log2(a); }},
    {"tanh", 1, [](auto a, auto, auto) { return std::tanh(a); }},
});

/// The variants of an operation.
constexpr uint8_t kKeepsNan = 1;
constexpr uint8_t kDropsNegatives = 2;

uint64_t compute_single(const Operation& operation, const Inputs& in) {
  const auto value = [&](size_t index) {
    return std::bit_cast<float>(static_cast<uint32_t>(in[index]));
  };
  const float result = operation.float_form->single(value(0), value(1), value(2));
  return std::isnan(result) ? INT32_MAX : std::bit_cast<uint32_t>(result);
}

uint64_t compute_double(const Operation& operation, const Inputs& in) {
  const auto value = [&](size_t index) { return std::bit_cast<double>(in[index]); };
  return std::bit_cast<uint64_t>(operation.float_form->twice(value(0), value(1), value(2)));
}

/// A result from which a second rounding gives what a single one would have.
long double result_to_round(const Operation& operation, const std::array<long double, 3>& in) {
  const auto in_mode = [&](int mode) {
    std::fesetround(mode);
    const long double result = operation.float_form->extended(in[0], in[1], in[2]);
    std::fesetround(FE_TONEAREST);
    return result;
  };
  constexpr std::array kModes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (operation.rounding != Rounding::kNearestEven)
    return in_mode(kModes.at(static_cast<size_t>(operation.rounding)));
  // Of two neighbours, the one that is no double is no tie either.
  const long double above = in_mode(FE_UPWARD);
  const long double below = in_mode(FE_DOWNWARD);
  return above == below || static_cast<double>(above) != above ? above : below;
}

uint64_t compute_lanes(const Operation& operation, const Inputs& in) {
  const Type lane = operation.type.lane();
  uint64_t all = 0;
  for (unsigned shift = 0; shift < operation.type.bits; shift += lane.bits) {
    std::array<long double, 3> values = {};
    for (size_t index = 0; index < values.size(); ++index) {
      const uint64_t bits = in[index] >> shift & lane.mask();
      values[index] = float_value(lane, operation.flushes ? flushed(lane, bits) : bits);
    }
    long double result = result_to_round(operation, values);
    if (operation.variant == kKeepsNan && std::isunordered(values[0], values[1])) result = NAN;
    if (operation.variant == kDropsNegatives && result < 0) result = 0;
    if (operation.saturates) result = saturated(result);
    const uint64_t bits = float_bits(lane, result, operation.rounding);
    all |= (operation.flushes ? flushed(lane, bits) : bits) << shift;
  }
  return all;
}

}  // namespace

bool decode_float(Decoder& in, Operation& operation) {
  const auto* form = std::ranges::find(kFloatForms, in.opcode(), &FloatForm::name);
  if (form == kFloatForms.end() || !in.last_type().value_or(kU32).is_float()) return false;
  const Type type = operation.type = in.take_type();
  operation.float_form = form;
  operation.rounding = static_cast<Rounding>(in.choose({"rn", "rz", "rm", "rp"}).value_or(0));
  operation.flushes = in.accept("ftz");
  operation.saturates = in.accept("sat");
  if (in.accept("NaN")) operation.variant = kKeepsNan;
  if (in.accept("relu")) operation.variant = kDropsNegatives;
  in.ignore({"approx", "full"});
  const bool is_plain = operation.rounding == Rounding::kNearestEven && !operation.flushes &&
                        !operation.saturates && operation.variant == 0;
  operation.compute = {compute_lanes};
  if (is_plain && type == kF32) operation.compute = {compute_single};
  if (is_plain && type == kF64) operation.compute = {compute_double};
  operation.run = run_computation;
  operation.results = {in.result(type)};
  for (size_t index = 0; index < form->sources; ++index)
    operation.sources.push_back(in.source(type));
  return true;
}

}  // namespace plumbline::interpreter
