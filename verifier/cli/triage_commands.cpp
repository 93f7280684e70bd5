#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/overwrite.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output.h"
#include "support/text.h"
#include "triage/audit.h"
#include "triage/bug_report.h"
#include "triage/draft.h"
#include "triage/extension.h"

namespace plumbline::cli {
namespace {

/// A triage takes minutes, so a log gets a line for each tenth.
void show_progress(size_t done, size_t total) {
  static ProgressLine line;
  if (isatty(STDERR_FILENO) != 0) {
    done < total ? line(done, total, "cells") : line.clear();
  } else if (done * 10 / total != (done - 1) * 10 / total) {
    std::fputs(fmt::format("plumbline: {} of {} cells\n", done, total).c_str(), stderr);
  }
}

const Cause* cause_to_reduce(const Report& report, const std::string& wanted) {
  for (size_t index = 0; index < report.causes.size(); ++index) {
    const Cause& cause = report.causes[index];
    if (wanted.empty() ? cause.example_cell.has_value()
                       : wanted == cause.id || wanted == std::to_string(index + 1))
      return &cause;
  }
  if (!wanted.empty()) fail("--cause: there is no cause \"{}\"", wanted);
  return nullptr;
}

/// The reduced file, by its cause's id.
std::map<std::string, std::string> reduce_a_cause(const TriageCommand& command,
                                                  const triage::Triage& run, const Report& report,
                                                  const Matrix& matrix) {
  const Cause* cause = cause_to_reduce(report, command.cause);
  if (cause == nullptr) {
    complain("note", "no assembler is at fault, so nothing is reduced");
    return {};
  }
  if (!cause->example_cell)
    fail("{} is a fault of the input itself, so there is nothing to reduce", cause->id);
  const triage::Job job = run.job_of(matrix.cells[*cause->example_cell]);
  complain("note", fmt::format("reducing {} in {}", cause->id, job.test_case.name));
  const triage::Reduction reduction = triage::reduce(command.options, run.settings(), job, *cause);
  triage::write_bug_report(command.reduce_folder, report, *cause, job, reduction);
  complain("note",
           fmt::format("reduced {} {} to {}; see {}", reduction.operations_before,
                       reduction.stage == Stage::kBytecode ? "operations" : "instructions",
                       reduction.operations_after, path_under(command.reduce_folder, "README.md")));
  return {{cause->id, path_under(command.reduce_folder, triage::reduced_file_of(reduction.stage))}};
}

void require_triage_places(const TriageCommand& command, const Output& output) {
  const CheckOptions& check = command.options.check;
  std::vector<std::string> tables;
  if (!is_standard_output(command.draft_path)) tables.push_back(command.draft_path);
  require_places(output, check, tables);
  if (!command.extend_path.empty()) require_distinct(output.path, {&command.extend_path, 1});
  if (is_standard_output(output.path) && command.extend_path == "-")
    fail("standard output: two reports would go there");
  if (command.reduce_folder.empty()) return;
  std::vector<std::string> files;
  for (const char* name : triage::kBugReportFiles) {
    files.push_back(path_under(command.reduce_folder, name));
    require_distinct(files.back(), inputs_of(check));
  }
  // A person may have a reduced.ptx of their own, so only beside our fingerprint does it count.
  const std::string bytecode =
      path_under(command.reduce_folder, triage::reduced_file_of(Stage::kBytecode));
  const bool is_of_ptx =
      has_content_to_lose(path_under(command.reduce_folder, triage::reduced_file_of(Stage::kPtx)));
  require_earlier_outputs(
      files, is_of_ptx ? path_under(command.reduce_folder, "fingerprint.json") : bytecode);
}

void reduce_and_draft(const TriageCommand& command, const triage::Triage& run, const Report& report,
                      const Matrix& matrix) {
  std::map<std::string, std::string> reduced;
  if (!command.reduce_folder.empty()) reduced = reduce_a_cause(command, run, report, matrix);
  if (command.draft_path.empty()) return;
  const std::string draft = triage::draft_limitations(report, matrix, command.draft_path, reduced);
  if (draft.empty()) complain("note", "no assembler has a new fault, so no limitation is drafted");
  if (!draft.empty()) emit(command.draft_path, draft);
}

int audit_table(const TriageCommand& command, const Output& output) {
  if (output.format != "text" && output.format != "json") fail("--audit writes only text or json");
  const std::string& path = command.extend_path;
  const std::string table = path.empty() ? "" : triage::table_to_extend(path);
  const triage::Audit audit = triage::run_audit(command.options);
  if (!path.empty()) {
    emit(path, triage::extended_table(table, audit));
    const auto is_extended = [](const auto& entry) { return !entry.additions.empty(); };
    complain("note",
             fmt::format("{} extends {}; review it, and give it to check with --limitations", path,
                         counted(std::ranges::count_if(audit.entries, is_extended), "limitation")));
  }
  emit(output.path,
       output.format == "json" ? triage::audit_json(audit) : triage::audit_text(audit));
  return exit_code_of(audit.verdict());
}

}  // namespace

int run_triage(TriageCommand command, const std::optional<std::string>& config,
               const Output& output) {
  require_triage_places(command, output);
  command.options.progress = show_progress;
  if (command.audits) return audit_table(command, output);
  std::optional<triage::Triage> run;
  Report report = report_or_error([&] { return run.emplace(command.options).run(); });
  report.config = config;
  const int exit_code = emit_report(report, output);
  if (!run || !report.matrix) return exit_code;
  try {
    reduce_and_draft(command, *run, report, *report.matrix);
  } catch (const Error& error) {
    amend_report(report, {error.what()}, output);
    return kCouldNotCheck;
  }
  return exit_code;
}

}  // namespace plumbline::cli
