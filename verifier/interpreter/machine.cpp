#include "interpreter/machine.h"

#include <algorithm>

#include "interpreter/collectives.h"

namespace plumbline::interpreter {
namespace {

/// A thread that spins on a lock must let the others run.
constexpr uint64_t kStepsOfTurn = 100'000;

}  // namespace

uint64_t count_of(const Extents& extents) {
  uint64_t count = 0;
  return __builtin_mul_overflow(uint64_t{extents[0]} * extents[1], extents[2], &count) ? UINT64_MAX
                                                                                       : count;
}

Machine::Machine(Program& program, const Program::Symbol& kernel, const Launch& launch)
    : context_{program, launch.grid, launch.block}, step_limit_(launch.step_limit) {
  if (count_of(launch.block) > kBlockThreadLimit)
    fail("a block has more than the limit of {} threads", kBlockThreadLimit);
  if (count_of(launch.grid) > step_limit_ / count_of(launch.block))
    fail("the launch has more threads than the limit of {} steps", step_limit_);
  Region& parameters =
      program.memory().add_global("the kernel's parameters", launch.parameters.size());
  parameters.assign(launch.parameters);
  parameters.is_constant = true;
  program.kernel_parameters = parameters.base;
  kernel_ = &program.routine_of(kernel);
}

Machine::Outcome Machine::run(Watcher* watcher, uint64_t watched) {
  const uint64_t threads = count_of(context_.extents);
  const auto [width, height, depth] = context_.grid;
  try {
    for (uint64_t block = 0; block < count_of(context_.grid); ++block) {
      context_.index = {static_cast<uint32_t>(block % width),
                        static_cast<uint32_t>(block / width % height),
                        static_cast<uint32_t>(block / width / height)};
      if (!run_block(watched / threads == block ? watcher : nullptr, watched % threads))
        return {Outcome::Kind::kStopped, "", current_};
    }
  } catch (const Trap& trap) {
    return {Outcome::Kind::kTrapped, trap.what(), current_};
  } catch (const Error& error) {
    return {Outcome::Kind::kFailed, error.what(), current_};
  }
  return {};
}

bool Machine::run_block(Watcher* watcher, uint64_t watched) {
  current_ = nullptr;
  threads_.clear();
  context_.program.memory().forget_shared();
  for (uint32_t number = 0; number < count_of(context_.extents); ++number)
    threads_.emplace_back(context_, number, *kernel_);
  Collectives collectives(threads_);
  for (bool has_run = true; has_run || collectives.settle_active_masks();) {
    has_run = false;
    for (Thread& thread : threads_) {
      if (thread.state != Thread::State::kRunning) continue;
      has_run = true;
      current_ = &thread;
      if (!run_turn(thread, thread.number() == watched ? watcher : nullptr)) return false;
      if (thread.state != Thread::State::kRunning) collectives.update(thread);
    }
  }
  const auto waiting = std::ranges::find_if(
      threads_, [](const Thread& one) { return one.state != Thread::State::kFinished; });
  if (waiting == threads_.end()) return true;
  current_ = &*waiting;
  fail("deadlock: the thread waits {} for others that wait elsewhere",
       waiting->state == Thread::State::kAtBarrier ? "at a barrier" : "in a warp operation");
}

bool Machine::watch(Thread& thread, Watcher& watcher) const {
  CallFrame& frame = thread.frame();
  frame.visits.resize(frame.routine->operations.size());
  frame.visits[frame.at] = context_.steps;
  return !watcher.stops_in(*frame.routine)[frame.at] || watcher.at_stop(thread);
}

bool Machine::run_turn(Thread& thread, Watcher* watcher) {
  const uint64_t end = std::min(context_.steps + kStepsOfTurn, step_limit_);
  while (thread.state == Thread::State::kRunning && context_.steps < end) {
    ++context_.steps;
    CallFrame& frame = thread.frame();
    frame.at = frame.next++;
    if (watcher != nullptr && !watch(thread, *watcher)) return false;
    const Operation& operation = frame.routine->operations[frame.at];
    if (thread.read(operation.guard).bits != 0) operation.run(thread, operation);
  }
  if (thread.state == Thread::State::kRunning && context_.steps == step_limit_)
    fail("the run goes past the limit of {} steps; --max-steps sets another", step_limit_);
  return true;
}

}  // namespace plumbline::interpreter
