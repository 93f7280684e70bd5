#pragma once

#include <atomic>
#include <csignal>
#include <string_view>

namespace plumbline {

/// A child has its own process group, which a terminal's Ctrl-C does not reach. So stop signals
/// wait while one runs, and the waiting loop looks for them.
class HeldStopSignals {
 public:
  HeldStopSignals();
  HeldStopSignals(const HeldStopSignals&) = delete;
  HeldStopSignals& operator=(const HeldStopSignals&) = delete;
  ~HeldStopSignals();

  /// Only one thread can take a signal, so the others learn of it by a flag. For this thread.
  static void also_stop_on(const std::atomic<bool>* flag);

  bool take_one() const;
  sigset_t mask_for_child() const;

 private:
  sigset_t held_{};
  sigset_t before_{};
};

/// For a program's `main`. A stop signal, or a mapped file that shrinks, then ends it with a
/// message and exit code 2. A closed pipe and a limit on file size become errors of the write.
void handle_signals(std::string_view program);

/// What that handler calls first, so it must be safe for signals. Not after `main` has returned.
void call_before_stopping(void (*clean_up)());

}  // namespace plumbline
