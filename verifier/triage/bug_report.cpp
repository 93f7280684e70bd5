#include "triage/bug_report.h"

#include <algorithm>
#include <filesystem>

#include "report/render.h"
#include "report/text_parts.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "tileir/printer.h"
#include "tileir/reader.h"
#include "toolchain/cache.h"

namespace plumbline::triage {
namespace {

namespace fs = std::filesystem;

/// Only versions and an architecture go into it, and both have been checked.
constexpr std::string_view kReplay = R"sh(#!/bin/sh
# Assembles reduced.tileirbc with NVIDIA's own packages, and prints the code with its locations.
# README.md says what is wrong there. Needs Python's pip.
set -eu
cd "$(dirname "$0")"
root=$PWD/tools/nvidia/cu13
[ -x "$root/bin/tileiras" ] ||
  "${{PYTHON:-python3}}" -m pip install --quiet --no-deps --target tools \
    {packages} nvidia-cuda-nvdisasm
CUDA_ROOT=$root CUDA_HOME=$root CUDA_PATH=$root \
  "$root/bin/tileiras" --gpu-name {arch} {flags} reduced.tileirbc -o reduced.cubin
"$root/bin/nvdisasm" --print-line-info-inline --print-code reduced.cubin
echo "Names of inlined functions:"
readelf {names} reduced.cubin 2>/dev/null | grep -E '{lines}' || true
)sh";

std::string replay_script(const Job& job) {
  const Fingerprint& versions = job.toolchain.fingerprint();
  const bool is_full = job.mode == Mode::kFull;
  const std::string_view lines = job.mode == Mode::kLine ? "--lineinfo" : "";
  return fmt::format(kReplay,
                     fmt::arg("packages", join(kComponents, " ",
                                               [&](Component each) {
                                                 return requirement_of(each, versions[each]);
                                               })),
                     fmt::arg("arch", without_arch_suffix(job.arch)),
                     fmt::arg("flags", is_full ? "-g -O0" : lines),
                     fmt::arg("names", is_full ? "--debug-dump=info" : "--string-dump=.debug_str"),
                     fmt::arg("lines", is_full ? "DW_TAG|_name|_origin|_call_" : R"(^ +\[)"));
}

/// An indented block, in which nothing is markup.
std::string as_code(std::string_view text) {
  return join(
      split_lines(trim(text).empty() ? "" : text.substr(0, text.find_last_not_of('\n') + 1)), "",
      [](std::string_view line) { return "    " + printable(line) + '\n'; });
}

std::string what_happens(const Cause& cause, const Outcome& outcome) {
  if (!outcome.has_run())
    return "The assembler writes no cubin:\n\n" + as_code(printable(outcome.cell.reason));
  std::string shown;
  std::vector<std::string> rules;
  for (const ReportFinding& finding : outcome.report.findings) {
    if (cause_id_of(finding) != cause.id || contains(rules, finding.rule)) continue;
    rules.push_back(finding.rule);
    shown +=
        printable(finding.message +
                  (finding.offset ? fmt::format(", from offset {:#x}", *finding.offset) : "")) +
        '\n' + chains_text(finding);
  }
  return "The cubin's debug information differs from the bytecode's. Frames are innermost "
         "first.\n\n" +
         as_code(shown);
}

std::string description(const Report& report, const Cause& cause, const Job& job,
                        const Reduction& reduction) {
  std::string versions;
  for (const auto& [label, toolchain] :
       {std::pair("last good", cause.last_good), std::pair("first bad", cause.first_bad),
        std::pair("first fixed", cause.first_fixed)}) {
    if (toolchain && report.matrix)
      versions += fmt::format("{}: {}\n", label,
                              describe(report.matrix->toolchains[*toolchain].fingerprint));
  }
  return fmt::format(
      "# A fault in {suspects}\n\nWith {fingerprint}, for {arch} in {mode} mode.\n\n{what}\n"
      "## To reproduce\n\nRun `./replay.sh`. It installs those three packages into `tools/`, "
      "assembles `reduced.tileirbc`,\n"
      "and prints the result. No GPU is needed. `reduced.txt` is the same module as text: "
      "{count}.\n\n"
      "## Versions\n\n{versions}\n## Evidence for the component\n\n{evidence}",
      fmt::arg("suspects", join(cause.blame.suspects, " or ")),
      fmt::arg("fingerprint", describe(job.toolchain.fingerprint())), fmt::arg("arch", job.arch),
      fmt::arg("mode", to_string(job.mode)),
      fmt::arg("what", what_happens(cause, reduction.outcome)),
      fmt::arg("count", counted(reduction.operations_after, "operation")),
      fmt::arg("versions", as_code(versions)),
      fmt::arg("evidence", as_code(join(cause.blame.evidence, "\n", printable))));
}

}  // namespace

void write_bug_report(const std::string& folder, const Report& report, const Cause& cause,
                      const Job& job, const Reduction& reduction) {
  const std::array<std::string, kBugReportFiles.size()> contents = {
      reduction.bytecode, tileir::print_module(tileir::read_module(reduction.bytecode).module),
      render_json(job.toolchain.fingerprint(), {}), replay_script(job),
      description(report, cause, job, reduction)};
  create_folder(folder);
  for (size_t index = 0; index < contents.size(); ++index)
    replace_file(path_under(folder, kBugReportFiles.at(index)), contents.at(index));
  fs::permissions(path_under(folder, "replay.sh"),
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

}  // namespace plumbline::triage
