#include "cli/commands.h"

#include <algorithm>
#include <array>
#include <set>

#include "cli/console.h"
#include "inspect/dump.h"
#include "readers/read_file.h"
#include "report/explain.h"
#include "report/report.h"
#include "support/files.h"
#include "support/output.h"
#include "tileir/printer.h"
#include "tileir/reader.h"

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

void require_apart(const std::string& output, const CheckOptions& options) {
  require_distinct(output, options.files);
  require_distinct(output, options.limitation_files);
  require_distinct(output, {&options.manifest, 1});
}

int emit_report(const Report& report, const Output& output) {
  // Even a check that could not be made replaces its report, so that no stale pass stays.
  if (output.format == "json") {
    emit(output.path, render_json(report));
  } else if (!is_standard_output(output.path)) {
    emit(output.path, render_text(report, {}));
  } else if (!report.artifacts.empty()) {
    emit(output.path, render_text(report, {.colour = wants_colour(), .with_errors = false}));
  }
  for (const std::string& error : report.errors) complain("error", error);
  return exit_code_of(report.verdict);
}

int run_check(const CheckOptions& options, const Output& output) {
  require_apart(output.path, options);
  return emit_report(check(options).report(), output);
}

int run_dump(const std::string& file, const CheckOptions& options, const Output& output) {
  require_distinct(output.path, {&file, 1});
  if (output.format == "tileir") {
    const MappedFile bytecode(file, kBinaryFileLimit);
    emit(output.path, within(file, [&] {
           return tileir::print_module(tileir::read_module(bytecode.bytes()).module);
         }));
    return kPassed;
  }
  std::vector<Artifact> artifacts = read_selected(file, {options.cross_check}, options.archs);
  if (!options.kernels.empty()) within(file, [&] { keep_only(options.kernels, artifacts); });
  emit(output.path, output.format == "json" ? dump_json(artifacts) : dump_text(artifacts));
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
  require_distinct(output.path, std::array{options.base, options.head});
  const BuildDiff diff = compare_builds(options);
  emit(output.path, output.format == "json" ? diff_json(diff) : diff_text(diff));
  return diff.has_loss() ? kFindings : kPassed;
}

int run_snapshot(const SnapshotOptions& options) {
  require_distinct(options.output, options.files);
  const Snapshot snapshot = take_snapshot(options);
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
