#pragma once

#include <string>
#include <vector>

#include "gate/plumbline.h"
#include "inspect/diff.h"
#include "inspect/snapshot.h"
#include "triage/triage.h"

/// Each subcommand, from its parsed arguments to an exit code.
namespace plumbline::cli {

constexpr int kPassed = 0;
constexpr int kFindings = 1;
constexpr int kCouldNotCheck = 2;

struct Output {
  std::string format = "text";
  /// Empty for standard output.
  std::string path;
};

struct WhereOptions {
  std::string file;
  /// Without any, and without `traps`, they come from standard input.
  std::vector<std::string> addresses;
  bool traps = false;
  std::string arch;
  std::string bytecode;
  std::string source_root;
};

struct TriageCommand {
  triage::TriageOptions options;
  bool audits = false;
  std::string reduce_folder;
  /// Its number or its id. Empty for the first.
  std::string cause;
  std::string draft_path;
};

/// Throws Error if writing `output` would replace a file that the options name.
void require_apart(const std::string& output, const CheckOptions& options);
/// Its errors go to standard error too.
int emit_report(const Report& report, const Output& output);

int run_triage(TriageCommand command, const Output& output);
int run_report(const std::vector<std::string>& files, const Output& output);
int run_check(const CheckOptions& options, const Output& output);
/// Of `options`, only `archs`, `kernels` and `cross_check` count.
int run_dump(const std::string& file, const CheckOptions& options, const Output& output);
int run_diff(const DiffOptions& options, const Output& output);
int run_snapshot(const SnapshotOptions& options);
int run_where(const WhereOptions& options);
int run_explain(const std::string& id, const std::vector<std::string>& limitation_files);

int run_toolchain_list();
int run_toolchain_install(const std::vector<std::string>& names);
int run_toolchain_fingerprint(const std::string& name, const Output& output);

}  // namespace plumbline::cli
