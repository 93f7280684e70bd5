// mov, loads, stores, and conversions of addresses.
#include <array>

#include "interpreter/decoder.h"
#include "support/text.h"

namespace plumbline::interpreter {
namespace {

constexpr auto kClocks = std::to_array<std::string_view>({"%clock", "%clock64", "%globaltimer"});

void run_move(Thread& thread, const Operation& operation) {
  thread.write(operation.results[0], thread.read(operation.sources[0]));
}

void run_clock(Thread& thread, const Operation& operation) {
  thread.write(operation.results[0], {thread.block().steps, 0});
}

/// Joins the sources, the first lowest, and splits that into the results.
void run_repack(Thread& thread, const Operation& operation) {
  Cell whole{0, 0};
  unsigned shift = 0;
  for (const Operand& source : operation.sources) {
    const Cell part = thread.read(source);
    whole = {whole.bits | part.bits << shift, whole.unwritten | part.unwritten << shift};
    shift += source.type.bits;
  }
  shift = 0;
  for (const Operand& result : operation.results) {
    thread.write(result, {whole.bits >> shift, whole.unwritten >> shift});
    shift += result.type.bits;
  }
}

void decode_move(Decoder& in, Operation& operation) {
  const Type type = in.take_type();
  const auto take_side = [&](bool are_results) {
    const bool is_vector = in.peek().kind == ptx::Operand::Kind::kVector;
    const size_t count = is_vector ? in.peek().parts.size() : 1;
    if (count == 1) return in.lanes(type, 1, are_results);
    if (count == 0 || type.size() % count != 0) fail("its lanes do not fill it");
    return in.lanes({Type::Kind::kBits, static_cast<uint8_t>(type.bits / count)}, count,
                    are_results);
  };
  operation.results = take_side(true);
  if (contains(kClocks, in.peek().text)) {
    in.take();
    operation.run = run_clock;
    return;
  }
  operation.sources = take_side(false);
  operation.run = operation.results.size() + operation.sources.size() == 2 ? run_move : run_repack;
}

void run_load(Thread& thread, const Operation& operation) {
  const size_t size = operation.type.size();
  auto [region, address] =
      thread.access(operation.space, thread.read(operation.base).bits + operation.offset,
                    size * operation.results.size(), false);
  for (const Operand& result : operation.results) {
    thread.write(result, region->load(address, size));
    address += size;
  }
}

void run_store(Thread& thread, const Operation& operation) {
  const size_t size = operation.type.size();
  auto [region, address] =
      thread.access(operation.space, thread.read(operation.base).bits + operation.offset,
                    size * operation.sources.size(), true);
  for (const Operand& source : operation.sources) {
    region->store(address, size, thread.read(source));
    address += size;
  }
}

void decode_access(Decoder& in, Operation& operation) {
  // One thread runs at a time, and there is no cache.
  in.ignore({"weak",
             "volatile",
             "relaxed",
             "acquire",
             "release",
             "mmio",
             "cta",
             "cluster",
             "gpu",
             "sys",
             "nc",
             "ca",
             "cg",
             "cs",
             "lu",
             "cv",
             "wb",
             "wt",
             "L1::evict_normal",
             "L1::evict_unchanged",
             "L1::evict_first",
             "L1::evict_last",
             "L1::no_allocate",
             "L2::64B",
             "L2::128B",
             "L2::256B"});
  operation.space = in.take_space();
  operation.type = in.take_type();
  const std::optional<uint8_t> vector = in.choose({"v2", "v4", "v8"});
  const size_t count = vector ? size_t{2} << *vector : 1;
  const bool stores = in.opcode() == "st";
  operation.run = stores ? run_store : run_load;
  if (!stores) operation.results = in.lanes(operation.type, count, true);
  in.address(operation);
  if (stores) operation.sources = in.lanes(operation.type, count, false);
}

/// The parameters of a call are in local memory, and those of a kernel in global memory.
uint64_t to_generic(const Operation& operation, const Inputs& in) {
  const bool is_of_call = operation.space == ptx::Space::kParam && in[0] < kWindowSize;
  return in[0] + (is_of_call ? kLocalWindow : window_of(operation.space));
}

uint64_t from_generic(const Operation& operation, const Inputs& in) {
  const bool is_of_call =
      operation.space == ptx::Space::kParam && in[0] - kLocalWindow < kWindowSize;
  return in[0] - (is_of_call ? kLocalWindow : window_of(operation.space));
}

void run_space_test(Thread& thread, const Operation& operation) {
  const Cell address = thread.read(operation.sources[0]);
  bool is_inside = address.bits - window_of(operation.space) < kWindowSize;
  if (window_of(operation.space) == 0) {
    Program& program = thread.block().program;
    const Region* region = program.memory().global_at(address.bits);
    ptx::Space own =
        region != nullptr && region->is_constant ? ptx::Space::kConst : ptx::Space::kGlobal;
    if (region != nullptr && region->base == program.kernel_parameters) own = ptx::Space::kParam;
    is_inside = own == operation.space && address.bits - kSharedWindow >= kWindowSize &&
                address.bits - kLocalWindow >= kWindowSize;
  }
  thread.write(operation.results[0], {is_inside ? 1U : 0U, address.unwritten != 0 ? 1U : 0U});
}

}  // namespace

bool decode_movement(Decoder& in, Operation& operation) {
  const std::string_view opcode = in.opcode();
  if (opcode == "mov") {
    decode_move(in, operation);
  } else if (opcode == "ld" || opcode == "ldu" || opcode == "st") {
    decode_access(in, operation);
  } else if (opcode == "cvta") {
    operation.run = run_computation;
    operation.compute = {in.accept("to") ? from_generic : to_generic};
    operation.space = in.take_space();
    if (in.take_type().bits != 64) fail("the interpreter lacks generic addresses of 32 bits");
    operation.results = {in.result(kU64)};
    operation.sources = {in.source(kU64)};
  } else if (opcode == "isspacep") {
    operation.run = run_space_test;
    operation.space = in.accept("shared::cluster") ? ptx::Space::kShared : in.take_space();
    operation.results = {in.result(kPredicateType)};
    operation.sources = {in.source(kU64)};
  } else {
    return false;
  }
  return true;
}

}  // namespace plumbline::interpreter
