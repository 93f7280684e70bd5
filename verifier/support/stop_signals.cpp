#include "support/stop_signals.h"

#include <array>

namespace plumbline {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP};

thread_local const std::atomic<bool>* stop_flag = nullptr;

}  // namespace

HeldStopSignals::HeldStopSignals() {
  sigemptyset(&held_);
  for (const int signal : kStopSignals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held_, &before_);
}

HeldStopSignals::~HeldStopSignals() {
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

void HeldStopSignals::also_stop_on(const std::atomic<bool>* flag) {
  stop_flag = flag;
}

bool HeldStopSignals::take_one() const {
  const timespec no_wait{};
  return (stop_flag != nullptr && *stop_flag) || sigtimedwait(&held_, nullptr, &no_wait) > 0;
}

sigset_t HeldStopSignals::mask_for_child() const {
  sigset_t mask = before_;
  for (const int signal : kStopSignals) sigdelset(&mask, signal);
  return mask;
}

}  // namespace plumbline
