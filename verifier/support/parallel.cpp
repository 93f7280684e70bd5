#include "support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "support/process.h"
#include "support/stop_signals.h"

namespace plumbline {

size_t usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void for_each_index(size_t count, size_t jobs, const std::function<void(size_t)>& work) {
  const HeldStopSignals signals;  // The threads inherit this.
  std::atomic<size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr first_failure;
  const auto take_work = [&] {
    HeldStopSignals::also_stop_on(&has_failed);
    try {
      for (size_t index = next++; index < count; index = next++) {
        if (signals.take_one()) throw Interrupted();
        work(index);
      }
    } catch (...) {
      if (!has_failed.exchange(true)) first_failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    while (threads.size() < std::min(jobs, count)) threads.emplace_back(take_work);
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace plumbline
