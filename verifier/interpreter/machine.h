#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "interpreter/thread.h"

namespace plumbline::interpreter {

constexpr uint64_t kBlockThreadLimit = 1024;
constexpr uint64_t kDefaultStepLimit = 500'000'000;

struct Launch {
  Extents grid = {1, 1, 1};
  Extents block = {1, 1, 1};
  /// As parameter_offsets lays them out.
  std::string parameters;
  /// Instructions of all threads together.
  uint64_t step_limit = kDefaultStepLimit;
};

/// Follows one thread.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// For each operation, whether to stop before it. The result must stay where it is.
  virtual const std::vector<bool>& stops_in(const Routine& routine) = 0;
  /// False ends the run. What the kernel has printed may be taken from the block.
  virtual bool at_stop(Thread& thread) = 0;
};

/// Runs a kernel. Blocks run one after the other, and threads take turns by rising number: each
/// until it must wait or has had its share. So every run is the same.
class Machine {
 public:
  struct Outcome {
    enum class Kind : uint8_t { kFinished, kStopped, kTrapped, kFailed };

    Kind kind = Kind::kFinished;
    std::string message;
    /// The thread that it is about, with the instruction in hand. Null if there is none.
    Thread* thread = nullptr;
  };

  /// Throws Error.
  Machine(Program& program, const Program::Symbol& kernel, const Launch& launch);

  /// `watcher` may be null. `watched` counts through the whole grid, block by block.
  Outcome run(Watcher* watcher, uint64_t watched);

  BlockContext& context() { return context_; }

 private:
  /// These say whether the run goes on.
  bool run_block(Watcher* watcher, uint64_t watched);
  bool run_turn(Thread& thread, Watcher* watcher);
  bool watch(Thread& thread, Watcher& watcher) const;

  BlockContext context_;
  const Routine* kernel_ = nullptr;
  uint64_t step_limit_;
  std::deque<Thread> threads_;
  Thread* current_ = nullptr;
};

uint64_t count_of(const Extents& extents);

}  // namespace plumbline::interpreter
