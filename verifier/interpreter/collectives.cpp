#include "interpreter/collectives.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "interpreter/decoder.h"

namespace plumbline::interpreter {
namespace {

/// The variants. In a warp operation the last source is the mask of its members; at a barrier the
/// sources are its number, the count of threads and a predicate.
enum class Collective : uint8_t {
  kShuffleUp,
  kShuffleDown,
  kShuffleButterfly,
  kShuffleIndex,
  kVoteAll,
  kVoteAny,
  kVoteUniform,
  kVoteBallot,
  kReduceSum,
  kReduceLeast,
  kReduceGreatest,
  kReduceAnd,
  kReduceOr,
  kReduceXor,
  kMatchAny,
  kMatchAll,
  kElect,
  kWarpBarrier,
  kActiveMask,
  kBarrierWait,
  kBarrierArrive,
  kBarrierCount,
  kBarrierAnd,
  kBarrierOr,
};

Collective collective_of(const Thread& thread) {
  return static_cast<Collective>(thread.operation().variant);
}

Cell source_of(const Thread& thread, size_t index) {
  return thread.read(thread.operation().sources[index]);
}

uint32_t members_of(const Thread& thread) {
  return static_cast<uint32_t>(thread.read(thread.operation().sources.back()).bits);
}

/// What the members of a warp operation have brought.
struct Gathering {
  uint32_t members = 0;
  std::array<Cell, kWarpSize> values;

  template <typename Test>
  uint32_t lanes_where(const Test& test) const {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
      if ((members >> lane & 1U) != 0 && test(values[lane])) lanes |= 1U << lane;
    }
    return lanes;
  }
};

/// A value, and the predicate that may go with it.
using Answer = std::pair<Cell, bool>;

Answer shuffled(const Thread& thread, const Gathering& all) {
  const int lane = static_cast<int>(thread.number() % kWarpSize);
  const int step = static_cast<int>(source_of(thread, 1).bits % kWarpSize);
  const uint64_t limits = source_of(thread, 2).bits;
  const int segment = static_cast<int>(limits >> 8U & 31U);
  const int edge = (lane & segment) | (static_cast<int>(limits & 31U) & ~segment);
  const std::array sources = {lane - step, lane + step, lane ^ step,
                              (lane & segment) | (step & ~segment)};
  const int from = sources.at(thread.operation().variant);
  const bool is_inside =
      collective_of(thread) == Collective::kShuffleUp ? from >= edge : from <= edge;
  return {all.values.at(is_inside ? from : lane), is_inside};
}

uint64_t reduced(const Thread& thread, const Gathering& all) {
  // The values of 32 bits are widened by their sign, so they compare as they should.
  std::optional<int64_t> total;
  all.lanes_where([&](Cell cell) {
    const auto value = static_cast<int64_t>(cell.bits);
    const int64_t old = total.value_or(0);
    const std::array joined = {old + value, std::min(old, value), std::max(old, value),
                               old & value, old | value,          old ^ value};
    total =
        total ? joined.at(thread.operation().variant - static_cast<size_t>(Collective::kReduceSum))
              : value;
    return true;
  });
  return total.value_or(0);
}

Answer answer_for(const Thread& thread, const Gathering& all) {
  using enum Collective;
  const Collective kind = collective_of(thread);
  if (kind <= kShuffleIndex) return shuffled(thread, all);
  const uint32_t lane = thread.number() % kWarpSize;
  const auto leader = static_cast<uint32_t>(std::countr_zero(all.members));
  if (kind == kElect) return {{leader, 0}, lane == leader};
  const uint32_t ballot = all.lanes_where([](Cell cell) { return cell.bits != 0; });
  const uint32_t alike =
      all.lanes_where([&](Cell cell) { return cell.bits == all.values.at(lane).bits; });
  const bool are_all_alike = alike == all.members;
  uint64_t value = kind >= kReduceSum && kind <= kReduceXor ? reduced(thread, all) : 0;
  if (kind == kVoteAll) value = static_cast<uint64_t>(ballot == all.members);
  if (kind == kVoteAny) value = static_cast<uint64_t>(ballot != 0);
  if (kind == kVoteUniform) value = static_cast<uint64_t>(are_all_alike);
  if (kind == kVoteBallot) value = ballot;
  if (kind == kMatchAny || (kind == kMatchAll && are_all_alike)) value = alike;
  const bool is_known = all.lanes_where([](Cell cell) { return cell.unwritten != 0; }) == 0;
  return {{value, is_known ? 0 : UINT64_MAX}, are_all_alike};
}

void resume(Thread& thread, const Answer& answer) {
  const std::vector<Operand>& results = thread.operation().results;
  if (!results.empty()) thread.write(results[0], answer.first);
  if (results.size() > 1) thread.write(results[1], {answer.second ? 1U : 0U, 0});
  thread.state = Thread::State::kRunning;
}

void set_variant(Operation& operation, Collective first, std::optional<uint8_t> index = 0) {
  if (!index) fail("it does not say what it does");
  operation.variant = static_cast<uint8_t>(first) + *index;
}

void decode_barrier(Decoder& in, Operation& operation) {
  in.ignore({"cta", "aligned"});
  operation.run = [](Thread& thread, const Operation&) {
    thread.state = Thread::State::kAtBarrier;
  };
  const bool reduces = in.accept("red");
  if (reduces) {
    set_variant(operation, Collective::kBarrierCount, in.choose({"popc", "and", "or"}));
    operation.results = {in.result(in.take_type())};
  } else {
    set_variant(operation, Collective::kBarrierWait, in.choose({"sync", "arrive"}));
  }
  operation.sources = {
      in.source(kU32), {in.names().constant(0), kU32}, {kTrueSlot, kPredicateType}};
  if (!in.has_operand()) return;
  const ptx::Operand& second = in.take();
  const bool has_count = !reduces || in.has_operand();
  if (has_count) operation.sources[1] = in.source(second, kU32);
  if (reduces) operation.sources[2] = in.source(has_count ? in.take() : second, kPredicateType);
}

bool decode_warp_operation(Decoder& in, Operation& operation) {
  using enum Collective;
  const std::string_view opcode = in.opcode();
  if (opcode == "shfl") {
    set_variant(operation, kShuffleUp, in.choose({"up", "down", "bfly", "idx"}));
    const Type type = in.take_type();
    operation.results = in.result_and_predicate(type);
    operation.sources = {in.source(type), in.source(kU32), in.source(kU32)};
  } else if (opcode == "vote") {
    set_variant(operation, kVoteAll, in.choose({"all", "any", "uni", "ballot"}));
    operation.results = {in.result(in.take_type())};
    operation.sources = {in.source(kPredicateType)};
  } else if (opcode == "redux" || opcode == "match") {
    if (opcode == "match") set_variant(operation, kMatchAny, in.choose({"any", "all"}));
    if (opcode == "redux")
      set_variant(operation, kReduceSum, in.choose({"add", "min", "max", "and", "or", "xor"}));
    const Type type = in.take_type();
    if (type.is_float() || (opcode == "redux" && type.bits != 32)) return false;
    operation.results = in.result_and_predicate(kU32);
    operation.sources = {in.source(type)};
  } else if (opcode == "elect") {
    set_variant(operation, kElect);
    operation.results = in.result_and_predicate(kU32);
  } else if (opcode == "bar") {
    set_variant(operation, kWarpBarrier);
  } else {
    return false;
  }
  if (!in.accept("sync")) return false;
  operation.sources.push_back(in.source(kU32));
  return true;
}

}  // namespace

bool decode_collective(Decoder& in, Operation& operation) {
  if ((in.opcode() == "bar" && !in.accept("warp")) || in.opcode() == "barrier") {
    if (in.accept("cluster")) fail("the interpreter lacks clusters");
    decode_barrier(in, operation);
    return true;
  }
  operation.run = [](Thread& thread, const Operation&) {
    thread.state = Thread::State::kInWarpOperation;
  };
  if (in.opcode() != "activemask") return decode_warp_operation(in, operation);
  set_variant(operation, Collective::kActiveMask);
  operation.results = {in.result(in.take_type())};
  return true;
}

uint32_t Collectives::lanes_alive(size_t warp) const {
  uint32_t lanes = 0;
  for (size_t number = warp * kWarpSize; number < std::min(threads_.size(), (warp + 1) * kWarpSize);
       ++number) {
    if (threads_[number].state != Thread::State::kFinished) lanes |= 1U << (number % kWarpSize);
  }
  return lanes;
}

void Collectives::update(Thread& thread) {
  if (thread.state == Thread::State::kAtBarrier) return arrive(thread);
  if (thread.state == Thread::State::kInWarpOperation) return try_warp_operation(thread);
  // Nobody waits for a thread that has finished.
  ++finished_;
  for (size_t number = 0; number < barriers_.size(); ++number) try_barrier(number);
  const size_t first = thread.number() / kWarpSize * size_t{kWarpSize};
  for (size_t other = first; other < std::min(threads_.size(), first + kWarpSize); ++other) {
    if (threads_[other].state == Thread::State::kInWarpOperation)
      try_warp_operation(threads_[other]);
  }
}

void Collectives::arrive(Thread& thread) {
  const uint64_t number = source_of(thread, 0).bits;
  if (number >= barriers_.size()) fail("there is no barrier {}", number);
  Barrier& barrier = barriers_.at(number);
  barrier.lanes.at(thread.number() / kWarpSize) |= 1U << (thread.number() % kWarpSize);
  barrier.expected = source_of(thread, 1).bits / kWarpSize;
  ++barrier.arrivals;
  barrier.votes += static_cast<uint32_t>(source_of(thread, 2).bits);
  if (collective_of(thread) == Collective::kBarrierArrive) thread.state = Thread::State::kRunning;
  try_barrier(number);
}

void Collectives::try_barrier(size_t number) {
  Barrier& barrier = barriers_.at(number);
  if (barrier.arrivals == 0 ||
      (barrier.expected == 0 && barrier.arrivals + finished_ < threads_.size()))
    return;
  uint64_t whole_warps = 0;
  for (size_t warp = 0; warp * kWarpSize < threads_.size(); ++warp) {
    const uint32_t arrived = barrier.lanes.at(warp);
    if (arrived != 0 && (lanes_alive(warp) & ~arrived) == 0) ++whole_warps;
  }
  if (whole_warps < barrier.expected) return;
  for (Thread& thread : threads_) {
    if (thread.state != Thread::State::kAtBarrier || source_of(thread, 0).bits != number) continue;
    uint64_t value = barrier.votes;
    if (collective_of(thread) == Collective::kBarrierAnd)
      value = static_cast<uint64_t>(value == barrier.arrivals);
    if (collective_of(thread) == Collective::kBarrierOr) value = static_cast<uint64_t>(value != 0);
    resume(thread, {{value, 0}, false});
  }
  barrier = {};
}

void Collectives::try_warp_operation(Thread& thread) {
  if (collective_of(thread) == Collective::kActiveMask) return;
  if ((members_of(thread) >> (thread.number() % kWarpSize) & 1U) == 0)
    fail("a thread is not in the mask of its own warp operation");
  const size_t warp = thread.number() / kWarpSize;
  Gathering all{members_of(thread) & lanes_alive(warp)};
  std::vector<Thread*> members;
  // From the last, which is the likeliest not to have come yet.
  for (uint32_t lane = kWarpSize; lane-- > 0;) {
    if ((all.members >> lane & 1U) == 0) continue;
    Thread& other = threads_[warp * kWarpSize + lane];
    if (other.state != Thread::State::kInWarpOperation ||
        collective_of(other) != collective_of(thread) || members_of(other) != members_of(thread))
      return;
    all.values.at(lane) = source_of(other, 0);
    members.push_back(&other);
  }
  for (Thread* member : members) resume(*member, answer_for(*member, all));
}

bool Collectives::settle_active_masks() {
  const auto asks = [](const Thread& thread) {
    return thread.state == Thread::State::kInWarpOperation &&
           collective_of(thread) == Collective::kActiveMask;
  };
  const auto first = std::ranges::find_if(threads_, asks);
  if (first == threads_.end()) return false;
  uint32_t lanes = 0;
  std::vector<Thread*> members;
  for (auto other = first;
       other != threads_.end() && other->number() / kWarpSize == first->number() / kWarpSize;
       ++other) {
    if (!asks(*other) || &other->operation() != &first->operation()) continue;
    lanes |= 1U << (other->number() % kWarpSize);
    members.push_back(&*other);
  }
  for (Thread* member : members) resume(*member, {{lanes, 0}, false});
  return true;
}

}  // namespace plumbline::interpreter
