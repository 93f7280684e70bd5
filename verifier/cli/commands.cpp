#include "cli/commands.h"

#include <algorithm>
#include <set>

#include "cli/console.h"
#include "cli/overwrite.h"
#include "gate/conclusion.h"
#include "gate/gate.h"
#include "inspect/dump.h"
#include "inspect/dump_variables.h"
#include "readers/read_file.h"
#include "report/explain.h"
#include "support/files.h"
#include "support/output.h"
#include "tileir/printer.h"
#include "tileir/reader.h"
#include "triage/merge.h"

namespace plumbline::cli {
namespace {

void keep_only(const std::vector<std::string>& names, std::vector<Artifact>& artifacts) {
  std::set<std::string_view> met;
  for (Artifact& artifact : artifacts) {
    std::erase_if(artifact.functions, [&](const Function& function) {
      bool is_wanted = false;
      for (const std::string& name : names) {
        if (!function.is_named(name)) continue;
        met.insert(name);
        is_wanted = true;
      }
      return !is_wanted;
    });
  }
  for (const std::string& name : names) {
    if (!met.contains(name)) fail("there is no kernel \"{}\"", name);
  }
  std::erase_if(artifacts, [](const Artifact& artifact) { return artifact.functions.empty(); });
}

}  // namespace

int run_check(CheckOptions options, const std::optional<std::string>& config,
              const Output& output) {
  require_places(output, options);
  options.with_locations =
      options.with_locations && (output.has_format("json") || output.has_format("html"));
  ProgressLine progress;
  options.progress = std::ref(progress);
  // The process ends soon, and freeing a large cubin would add a twentieth to its time.
  static auto* const last_build = new std::shared_ptr<const void>();
  Report report = run_gate(options, last_build);
  progress.clear();
  report.config = config;
  return emit_report(report, output);
}

int run_report(const CheckOptions& options, bool decides, const Output& output) {
  require_places(output, options);
  const auto merged = [&] {
    Report report = triage::merge_reports(options.files);
    const std::optional<Baseline> baseline = read_baseline(options);
    if (decides) {
      conclude(report, baseline, options);
    } else if (baseline) {
      compare_with_baseline(report, *baseline, options.baseline);
    }
    return report;
  };
  return emit_report(report_or_error(merged), output);
}

int run_dump(const std::string& file, const CheckOptions& options, bool shows_variables,
             const Output& output) {
  require_replaceable(output.path, {.files = {file}});
  if (output.format == "tileir") {
    if (shows_variables) fail("--variables goes with text or json, as Tile IR has none");
    const MappedFile bytecode(file, kBinaryFileLimit);
    emit(output.path, within(file, [&] {
           return tileir::print_module(tileir::read_module(bytecode.bytes()).module);
         }));
    return kPassed;
  }
  std::vector<Artifact> artifacts =
      read_selected(file, {options.cross_check, options.kernels, options.jobs}, options.archs);
  if (!options.kernels.empty()) within(file, [&] { keep_only(options.kernels, artifacts); });
  const auto as_text = shows_variables ? dump_variables_text : dump_text;
  emit(output.path,
       output.format == "json" ? dump_json(artifacts, shows_variables) : as_text(artifacts));
  for (const Artifact& artifact : artifacts) {
    const auto difference = std::ranges::find(
        artifact.irregularities, Irregularity::Kind::kReadersDisagree, &Irregularity::kind);
    if (difference == artifact.irregularities.end()) continue;
    complain("error", artifact.name() + ": " + difference->detail);
    return kFindings;
  }
  return kPassed;
}

int run_diff(const DiffOptions& options, const Output& output) {
  require_replaceable(output.path, {.files = {options.base, options.head}});
  const BuildDiff diff = compare_builds(options);
  emit(output.path, output.format == "json" ? diff_json(diff) : diff_text(diff));
  for (const std::string& error : diff.errors) complain("error", error);
  if (!diff.errors.empty()) return kCouldNotCheck;
  return diff.has_loss() ? kFindings : kPassed;
}

int run_snapshot(const SnapshotOptions& options) {
  require_replaceable(options.output, {.files = options.files});
  const Snapshot snapshot = take_snapshot(options);
  if (snapshot.changes) emit("", snapshot.changes->text());
  if (snapshot.changes && snapshot.changes->has_loss() && !options.accepts_loss) {
    complain(
        "error",
        options.output +
            ": left as it was, since promises would be lost; if that is meant, give --accept-loss");
    return kFindings;
  }
  emit(options.output, write_manifest(snapshot.manifest));
  for (const std::string& remark : snapshot.remarks) complain("note", remark);
  return kPassed;
}

int run_explain(const std::string& id, const std::vector<std::string>& limitation_files) {
  LimitationTable table = LimitationTable::built_in();
  for (const std::string& path : limitation_files) table.add_file(path);
  emit("", id.empty() ? explain_all(table) : explain(id, table));
  return kPassed;
}

}  // namespace plumbline::cli
