#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"

namespace plumbline::cli {

/// What the command line and `plumbline.toml` ask for.
struct Invocation {
  /// Runs the command that was chosen, and gives its exit code.
  std::function<int()> action;
  CheckOptions check;
  step::StepOptions step;
  SnapshotOptions snapshot;
  WhereOptions where;
  DiffOptions diff;
  TriageCommand triage;
  Output output;
  std::vector<std::string> fail_on;
  std::string config;
  bool has_no_config = false;
  std::string subject;
  bool shows_variables = false;
  std::vector<std::string> toolchains;
};

void read_fail_on(Invocation& given);

/// Completes the options of `check`, `step` or `triage` from `plumbline.toml`, and then calls
/// `work` with the path of that file.
int run_judging(CLI::App& command, Invocation& given,
                const std::function<int(std::optional<std::string>)>& work);

}  // namespace plumbline::cli
