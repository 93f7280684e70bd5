#include "triage/bug_report.h"

#include <algorithm>
#include <filesystem>
#include <map>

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
)sh";

constexpr std::string_view kReplayOfPtx = R"sh(#!/bin/sh
# Assembles reduced.ptx with NVIDIA's own package, and prints the code with its locations.
# README.md says what is wrong there. Needs Python's pip.
set -eu
cd "$(dirname "$0")"
root=$PWD/tools/nvidia/cu13
[ -x "$root/bin/nvdisasm" ] ||
  "${{PYTHON:-python3}}" -m pip install --quiet --no-deps --target tools \
    {package} nvidia-cuda-nvdisasm
"$(find tools -name ptxas -type f)" {flags} reduced.ptx -o reduced.cubin
"$root/bin/nvdisasm" --print-line-info-inline --print-code reduced.cubin
)sh";

std::string listing_of_names(Mode mode) {
  const bool is_full = mode == Mode::kFull;
  return fmt::format(
      "echo \"Names of inlined functions:\"\nreadelf {} reduced.cubin 2>/dev/null | grep -E '{}' "
      "|| true\n",
      is_full ? "--debug-dump=info" : "--string-dump=.debug_str",
      is_full ? "DW_TAG|_name|_origin|_call_" : R"(^ +\[)");
}

std::string replay_of_ptx(const Job& job) {
  const AssemblyRequest request{
      .arch = job.arch, .mode = job.mode, .is_relocatable = job.test_case.is_relocatable};
  return fmt::format(
      kReplayOfPtx,
      fmt::arg("package",
               requirement_of(Component::kPtxas, job.toolchain.fingerprint()[Component::kPtxas])),
      fmt::arg("flags", join(request.ptxas_flags(), " ")));
}

std::string replay_of_bytecode(const Job& job) {
  const Fingerprint& versions = job.toolchain.fingerprint();
  const bool is_full = job.mode == Mode::kFull;
  const std::string_view lines = job.mode == Mode::kLine ? "--lineinfo" : "";
  return fmt::format(kReplay,
                     fmt::arg("packages", join(kComponents, " ",
                                               [&](Component each) {
                                                 return requirement_of(each, versions[each]);
                                               })),
                     fmt::arg("arch", without_arch_suffix(job.arch)),
                     fmt::arg("flags", is_full ? "-g -O0" : lines));
}

/// An indented block, in which nothing is markup.
std::string as_code(std::string_view text) {
  return join(
      split_lines(trim(text).empty() ? "" : text.substr(0, text.find_last_not_of('\n') + 1)), "",
      [](std::string_view line) { return "    " + printable(line) + '\n'; });
}

std::string what_happens(const Cause& cause, const Reduction& reduction) {
  const Outcome& outcome = reduction.outcome;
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
  return fmt::format(
      "The cubin's debug information differs from the {}'s. Frames are innermost first.\n\n{}",
      noun_of(reduction.stage), as_code(shown));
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
      "## To reproduce\n\nRun `./replay.sh`. It installs NVIDIA's packages into `tools/`, "
      "assembles `{file}`,\n"
      "and prints the result. No GPU is needed. {size}.\n\n"
      "## Versions\n\n{versions}\n## Evidence for the component\n\n{evidence}",
      fmt::arg("suspects", join(cause.blame.suspects, " or ")),
      fmt::arg("fingerprint", describe(job.toolchain.fingerprint())), fmt::arg("arch", job.arch),
      fmt::arg("mode", to_string(job.mode)), fmt::arg("what", what_happens(cause, reduction)),
      fmt::arg("file", reduced_file_of(reduction.stage)),
      fmt::arg("size", reduction.stage == Stage::kBytecode
                           ? "`reduced.txt` is the same module as text: " +
                                 counted(reduction.operations_after, "operation")
                           : "It has " + counted(reduction.operations_after, "instruction")),
      fmt::arg("versions", as_code(versions)),
      fmt::arg("evidence", as_code(join(cause.blame.evidence, "\n", printable))));
}

}  // namespace

void write_bug_report(const std::string& folder, const Report& report, const Cause& cause,
                      const Job& job, const Reduction& reduction) {
  const bool is_bytecode = reduction.stage == Stage::kBytecode;
  std::map<std::string, std::string> contents = {
      {reduced_file_of(reduction.stage), reduction.bytes},
      {"fingerprint.json", render_json(job.toolchain.fingerprint(), {})},
      {"replay.sh",
       (is_bytecode ? replay_of_bytecode(job) : replay_of_ptx(job)) + listing_of_names(job.mode)},
      {"README.md", description(report, cause, job, reduction)}};
  if (is_bytecode)
    contents["reduced.txt"] = tileir::print_module(tileir::read_module(reduction.bytes).module);
  create_folder(folder);
  for (const auto& [name, content] : contents) replace_file(path_under(folder, name), content);
  // An earlier report's would pass for this one's.
  const fs::path other =
      path_under(folder, reduced_file_of(is_bytecode ? Stage::kPtx : Stage::kBytecode));
  std::error_code is_absent;
  if (fs::remove(other, is_absent) && !is_bytecode)
    fs::remove(path_under(folder, "reduced.txt"), is_absent);
  fs::permissions(path_under(folder, "replay.sh"),
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

}  // namespace plumbline::triage
