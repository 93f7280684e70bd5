#pragma once

#include <chrono>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace plumbline {

struct Command {
  /// The program, found on PATH unless it has a slash, then its arguments. No shell sees them.
  std::vector<std::string> arguments;
  std::chrono::seconds time_limit;
  /// Changes to this process's environment; no value removes the variable.
  std::map<std::string, std::optional<std::string>> environment;
  /// Copy the output to standard error as it comes.
  bool show_output = false;
  /// The child writes to this process's own standard output and error, and nothing is kept.
  bool shares_output = false;
};

struct Completion {
  /// Empty when a signal or a limit ended the child.
  std::optional<int> exit_code;
  /// "exited with 5", "was killed by signal 11" or "did not finish in 600 s".
  std::string ending;
  /// The end of standard output and standard error together.
  std::string output;
  /// A signal ended it, and not a limit.
  bool has_crashed = false;

  bool succeeded() const { return exit_code == 0; }
  /// The ending and the last line of output.
  std::string summary() const;
};

/// A stop signal came while a child ran. Unwinding removes temporary files.
struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Runs a child to its end, and leaves none of its descendants behind. Throws Error if it cannot
/// start.
Completion run(const Command& command);

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment_variable(const char* name);

}  // namespace plumbline
