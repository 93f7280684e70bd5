#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "interpreter/thread.h"

namespace plumbline::interpreter {

/// Completes the operations in which the threads of a block wait for each other.
class Collectives {
 public:
  explicit Collectives(std::deque<Thread>& threads) : threads_(threads) {}

  /// After a thread has come to wait, or has finished. It lets those go on that now can.
  void update(Thread& thread);
  /// When no thread can run: lets those go on that ask which others are with them. False if none
  /// does.
  bool settle_active_masks();

 private:
  struct Barrier {
    /// By warp, the lanes that have arrived.
    std::array<uint32_t, 32> lanes = {};
    /// In whole warps. 0 for all that have not finished.
    uint64_t expected = 0;
    uint32_t arrivals = 0;
    /// How many of those came with a true predicate.
    uint32_t votes = 0;
  };

  uint32_t lanes_alive(size_t warp) const;
  void arrive(Thread& thread);
  void try_barrier(size_t number);
  void try_warp_operation(Thread& thread);

  std::deque<Thread>& threads_;
  std::array<Barrier, 16> barriers_;
  size_t finished_ = 0;
};

}  // namespace plumbline::interpreter
