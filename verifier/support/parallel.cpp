#include "support/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "support/process.h"
#include "support/stop_signals.h"

namespace plumbline {

namespace {

void (*prepare_thread)() = [] {};

class OrderedWork {
 public:
  OrderedWork(size_t count, size_t lead, const std::function<Finish(size_t)>& prepare)
      : count_(count), lead_(lead), prepare_(prepare) {}

  void take_part() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_room_.wait(lock, [&] { return failure_ || started_ < finished_ + lead_; });
      if (failure_ || started_ == count_) return;
      const size_t index = started_++;
      lock.unlock();
      Finish finish = prepared(index);
      lock.lock();
      ready_.emplace(index, std::move(finish));
      finish_those_due(lock);
    }
  }

  void throw_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Finish prepared(size_t index) const {
    try {
      return prepare_(index);
    } catch (...) {
      return [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
  }

  /// Only one thread finds the next piece, as the count rises when that has ended.
  void finish_those_due(std::unique_lock<std::mutex>& lock) {
    while (!failure_ && ready_.contains(finished_)) {
      Finish finish = std::move(ready_.extract(finished_).mapped());
      std::exception_ptr failure;
      lock.unlock();
      try {
        if (finish) finish();
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      failure_ = failure;
      ++finished_;
      has_room_.notify_all();
      // Freeing what it holds need not keep the next piece waiting.
      lock.unlock();
      finish = nullptr;
      lock.lock();
    }
  }

  size_t count_;
  size_t lead_;
  const std::function<Finish(size_t)>& prepare_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  size_t started_ = 0;
  size_t finished_ = 0;
  std::map<size_t, Finish> ready_;
  std::exception_ptr failure_;
};

/// Linux often queues a new thread behind the one that made it, for milliseconds, while another
/// core is idle. Barring it from this core for a moment moves it.
void move_to_another_core(std::jthread& thread) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

size_t threads_for(size_t jobs) {
  if (jobs != 0) return jobs;
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void prepare_threads_with(void (*prepare)()) {
  prepare_thread = prepare;
}

void for_each_in_order(size_t count, size_t jobs, const std::function<Finish(size_t)>& prepare,
                       size_t lead) {
  if (count == 0) return;
  jobs = std::min(threads_for(jobs), count);
  OrderedWork work(count, lead * jobs, prepare);
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < jobs) {
      move_to_another_core(helpers.emplace_back([&] {
        prepare_thread();
        work.take_part();
      }));
    }
    if (jobs > 1) prepare_thread();
    work.take_part();
  }
  work.throw_failure();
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
    while (threads.size() < std::min(threads_for(jobs), count)) threads.emplace_back(take_work);
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace plumbline
