#include "support/stop_signals.h"

#include <unistd.h>

#include <array>
#include <cstdlib>

namespace plumbline {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP};

thread_local const std::atomic<bool>* stop_flag = nullptr;

std::string_view program_name;
std::atomic<void (*)()> before_stopping = nullptr;

void end_with_message(int signal) {
  if (void (*const clean_up)() = before_stopping) clean_up();
  const std::string_view cause = signal == SIGBUS
                                     ? ": error: a file was cut short while it was being read\n"
                                     : ": error: interrupted\n";
  for (const std::string_view part : {program_name, cause}) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(2);
}

/// Unlike an ignored signal, one with a handler is as usual again in a child.
void do_nothing(int /*signal*/) {}

}  // namespace

void handle_signals(std::string_view program) {
  program_name = program;
  for (const int signal : kStopSignals) {
    if (std::signal(signal, end_with_message) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGBUS, end_with_message);
  std::signal(SIGPIPE, do_nothing);
  std::signal(SIGXFSZ, do_nothing);
}

void call_before_stopping(void (*clean_up)()) {
  before_stopping = clean_up;
  std::atexit([] { before_stopping = nullptr; });
}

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
