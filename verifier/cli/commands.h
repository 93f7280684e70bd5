#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/reports.h"
#include "gate/plumbline.h"
#include "inspect/diff.h"
#include "inspect/snapshot.h"
#include "step/step.h"
#include "triage/triage.h"

/// Each subcommand, from its parsed arguments to an exit code.
namespace plumbline::cli {

constexpr int kPassed = 0;
constexpr int kFindings = 1;
constexpr int kCouldNotCheck = 2;

struct WhereOptions {
  std::string file;
  /// More files, then addresses and source lines. Without any of those, and without `traps`, a log
  /// comes from standard input.
  std::vector<std::string> words;
  bool traps = false;
  std::string arch;
  std::string bytecode;
  std::string source_root;
};

struct TriageCommand {
  triage::TriageOptions options;
  bool audits = false;
  std::string reduce_folder;
  /// The cause's number or its id. Empty for the first.
  std::string cause;
  std::string draft_path;
  /// The table that an audit adds versions to.
  std::string extend_path;
};

/// `config` is the file that gave some of the options.
int run_check(CheckOptions options, const std::optional<std::string>& config, const Output& output);
int run_step(step::StepOptions options, const std::optional<std::string>& config,
             const Output& output);
int run_triage(TriageCommand command, const std::optional<std::string>& config,
               const Output& output);
/// Of `options`, only the files, the baseline and what fails count. Unless it `decides`, the saved
/// verdict stands.
int run_report(const CheckOptions& options, bool decides, const Output& output);
/// Of `options`, only `archs`, `kernels` and `cross_check` count.
int run_dump(const std::string& file, const CheckOptions& options, bool shows_variables,
             const Output& output);
int run_diff(const DiffOptions& options, const Output& output);
int run_snapshot(const SnapshotOptions& options);
int run_where(const WhereOptions& options);
int run_explain(const std::string& id, const std::vector<std::string>& limitation_files);

int run_toolchain_list();
int run_toolchain_install(const std::vector<std::string>& names);
int run_toolchain_fingerprint(const std::string& name, const Output& output);

}  // namespace plumbline::cli
