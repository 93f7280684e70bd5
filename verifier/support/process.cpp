#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/error.h"
#include "support/files.h"
#include "support/stop_signals.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kOutputKept = size_t{64} * 1024;
constexpr size_t kOutputLimit = 64 * kMebibyte;

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (!command.environment.contains(name)) entries.emplace_back(text);
  }
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command, int output, const sigset_t& signal_mask) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!command.shares_output) {
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signal_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments.front().c_str(), &files, &attributes,
                   null_terminated(arguments).data(), null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  if (error != 0) fail_with_errno("cannot run " + arguments.front());
  return child;
}

/// Waits briefly for output and keeps its end. Returns how much came.
size_t collect(Descriptor& pipe, const Command& command, std::string& output) {
  pollfd readable{.fd = pipe.get(), .events = POLLIN};
  if (poll(&readable, 1, pipe.valid() ? 20 : 1) <= 0) return 0;
  std::array<char, 16384> buffer{};
  const ssize_t size = read(pipe.get(), buffer.data(), buffer.size());
  if (size <= 0) {
    pipe.close();
    return 0;
  }
  if (command.show_output) std::fwrite(buffer.data(), 1, size, stderr);
  output.append(buffer.data(), size);
  if (output.size() > 2 * kOutputKept) output.erase(0, output.size() - kOutputKept);
  return size;
}

/// Leaves the child unreaped, so that its group's number cannot be reused before the kill.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

std::string Completion::summary() const {
  const std::vector<std::string_view> lines = split_lines(trim(output));
  return lines.empty() ? ending : fmt::format("{} ({})", ending, abbreviate(lines.back(), 300));
}

Completion run(const Command& command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
  Descriptor read_end(ends[0]);
  Descriptor write_end(ends[1]);
  const HeldStopSignals signals;
  const pid_t child = spawn(command, write_end.get(), signals.mask_for_child());
  write_end.close();

  Completion completion;
  const Clock::time_point deadline = Clock::now() + command.time_limit;
  bool interrupted = false;
  bool timed_out = false;
  size_t printed = 0;
  while (!interrupted && !timed_out && printed <= kOutputLimit && !has_ended(child)) {
    printed += collect(read_end, command, completion.output);
    interrupted = signals.take_one();
    timed_out = Clock::now() >= deadline;
  }
  kill(-child, SIGKILL);
  int status = 0;
  const bool reaped = waitpid(child, &status, 0) == child;
  // A descendant that has left the group may still be writing.
  for (size_t more = 1; more > 0 && printed <= kOutputLimit && Clock::now() < deadline;
       printed += more) {
    more = collect(read_end, command, completion.output);
  }
  if (interrupted) throw Interrupted();
  if (!reaped) fail_with_errno("cannot wait for " + command.arguments.front());
  if (timed_out) {
    completion.ending = fmt::format("did not finish in {} s", command.time_limit.count());
  } else if (printed > kOutputLimit) {
    completion.ending =
        fmt::format("printed more than the limit of {} MiB", kOutputLimit / kMebibyte);
  } else if (WIFEXITED(status)) {
    completion.exit_code = WEXITSTATUS(status);
    completion.ending = fmt::format("exited with {}", WEXITSTATUS(status));
  } else {
    completion.has_crashed = true;
    completion.ending = fmt::format("was killed by signal {}", WTERMSIG(status));
  }
  return completion;
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace plumbline
