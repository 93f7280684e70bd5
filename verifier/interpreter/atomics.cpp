// atom and red.
#include <algorithm>
#include <array>
#include <bit>

#include "interpreter/decoder.h"

namespace plumbline::interpreter {
namespace {

/// The inputs are what memory holds, and then the operands.
struct AtomicForm {
  std::string_view name;
  Compute compute;
};

bool is_below(const Operation& operation, const Inputs& in) {
  return operation.type.is_signed() ? static_cast<int64_t>(in[0]) < static_cast<int64_t>(in[1])
                                    : in[0] < in[1];
}

uint64_t atomic_sum(const Operation& operation, const Inputs& in) {
  if (!operation.type.is_float()) return in[0] + in[1];
  if (operation.type == kF64)
    return std::bit_cast<uint64_t>(std::bit_cast<double>(in[0]) + std::bit_cast<double>(in[1]));
  const Type lane = operation.type.lane();
  const auto flush = [&](uint64_t bits) { return operation.flushes ? flushed(lane, bits) : bits; };
  uint64_t all = 0;
  for (unsigned shift = 0; shift < operation.type.bits; shift += lane.bits) {
    const auto value = [&](uint64_t bits) {
      return float_value(lane, flush(bits >> shift & lane.mask()));
    };
    all |= flush(float_bits(lane, value(in[0]) + value(in[1]))) << shift;
  }
  return all;
}

constexpr auto kAtomicForms = std::to_array<AtomicForm>({
    {"add", atomic_sum},
    {"and", [](const Operation&, const Inputs& in) { return in[0] & in[1]; }},
    {"or", [](const Operation&, const Inputs& in) { return in[0] | in[1]; }},
    {"xor", [](const Operation&, const Inputs& in) { return in[0] ^ in[1]; }},
    {"exch", [](const Operation&, const Inputs& in) { return in[1]; }},
    {"cas", [](const Operation&, const Inputs& in) { return in[0] == in[1] ? in[2] : in[0]; }},
    {"inc", [](const Operation&, const Inputs& in) { return in[0] >= in[1] ? 0 : in[0] + 1; }},
    {"dec", [](const Operation&,
               const Inputs& in) { return in[0] == 0 || in[0] > in[1] ? in[1] : in[0] - 1; }},
    {"min", [](const Operation& op, const Inputs& in) { return is_below(op, in) ? in[0] : in[1]; }},
    {"max", [](const Operation& op, const Inputs& in) { return is_below(op, in) ? in[1] : in[0]; }},
});

void run_atomic(Thread& thread, const Operation& operation) {
  const size_t size = operation.type.size();
  const auto [region, address] = thread.access(
      operation.space, thread.read(operation.base).bits + operation.offset, size, true);
  const Cell old = region->load(address, size);
  Inputs inputs = {operation.type.extend(old.bits)};
  // An exchange does not depend on what was there.
  uint64_t unwritten = kAtomicForms.at(operation.variant).name == "exch" ? 0 : old.unwritten;
  for (size_t index = 0; index < operation.sources.size(); ++index) {
    const Cell source = thread.read(operation.sources[index]);
    inputs[index + 1] = source.bits;
    unwritten |= source.unwritten;
  }
  region->store(address, size,
                {kAtomicForms.at(operation.variant).compute(operation, inputs),
                 unwritten != 0 ? UINT64_MAX : 0});
  thread.write(operation.results[0], old);
}

}  // namespace

bool decode_atomic(Decoder& in, Operation& operation) {
  if (in.opcode() != "atom" && in.opcode() != "red") return false;
  const auto* form = std::ranges::find_if(
      kAtomicForms, [&](const AtomicForm& one) { return in.accept(one.name); });
  operation.type = in.take_type();
  if (form == kAtomicForms.end() || (operation.type.is_float() && form->name != "add"))
    return false;
  in.ignore({"relaxed", "acquire", "release", "acq_rel", "cta", "cluster", "gpu", "sys", "noftz"});
  operation.run = run_atomic;
  operation.variant = static_cast<uint8_t>(form - kAtomicForms.begin());
  operation.space = in.take_space();
  operation.flushes = operation.type == kF32 && operation.space != ptx::Space::kShared;
  operation.results = {in.opcode() == "atom" ? in.result(operation.type) : Operand()};
  in.address(operation);
  operation.sources = {in.source(operation.type)};
  if (form->name == "cas") operation.sources.push_back(in.source(operation.type));
  return true;
}

}  // namespace plumbline::interpreter
