#include "gate/gate.h"

#include <algorithm>
#include <array>
#include <utility>

#include "gate/conclusion.h"
#include "gate/judge.h"
#include "gate/kept_files.h"
#include "readers/read_artifact.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool is_file_of_bytecode(const Artifact* artifact) {
  return artifact->stage == Stage::kBytecode && artifact->member.empty();
}

Artifact read_output(const Artifact& bytecode, const std::string& bytes, Stage stage,
                     bool cross_check) {
  return within("the assembler's output for " + bytecode.path, [&] {
    Artifact read = read_artifact(std::string(noun_of(stage)), bytes, {cross_check});
    if (read.stage != stage) fail("not {}", stage == Stage::kCubin ? "a cubin" : "PTX");
    read.path = bytecode.path;
    return read;
  });
}

class Gate {
 public:
  Gate(const CheckOptions& options, const Toolchain* toolchain, Report& report)
      : options_(options),
        toolchain_(toolchain),
        report_(report),
        inputs_(read_inputs(options)),
        judge_(options, inputs_, toolchain, report),
        ledger_(judge_.ledger()),
        kept_(options) {}

  void run() {
    const std::vector<const Artifact*> given = inputs_.artifact_list();
    const Stages stages(given, options_.kernels);
    const bool has_cubin = given.back()->stage == Stage::kCubin;
    const bool has_bytecode = std::ranges::any_of(given, is_file_of_bytecode);
    const bool assembles = !has_cubin && toolchain_ != nullptr && has_bytecode;
    if (!options_.keep.empty() && !assembles)
      fail("--keep: nothing is assembled; that takes bytecode, no cubin and a --toolchain");
    std::optional<AssemblyCache> cache;
    if (assembles) {
      if (options_.install) toolchain_->install();
      toolchain_->require_installed();
      cache.emplace(cache_options_of(options_));
    }
    ledger_.note(inputs_.left_out, std::nullopt);
    if (!has_cubin && !assembles) {
      ledger_.note(Gap::kCubinNotGiven, "the cubin",
                   has_bytecode ? "neither a cubin nor a --toolchain was given" : "none was given");
    }
    std::vector<const Artifact*> waiting;
    for (const Artifact* artifact : given) {
      const size_t selected = stages.selected_functions(*artifact).size();
      const bool has_work = selected > 0;
      if (has_work || artifact->member.empty()) waiting.push_back(artifact);
      if (selected < artifact->functions.size())
        ledger_.note(Gap::kLeftOut, "the other functions", "--kernel leaves them out");
      if (!cache || !has_work || !is_file_of_bytecode(artifact)) continue;
      judge_.judge_artifacts(std::exchange(waiting, {}), stages, inputs_.mode);
      assemble_and_judge(*artifact, report_.artifacts.size() - 1, *cache);
    }
    judge_.judge_artifacts(waiting, stages, inputs_.mode);
    judge_.judge_run();
    if (toolchain_ == nullptr) report_common_tools();
    account_for_gaps();
    // Freeing a library's images takes a tenth as long as reading them.
    for_each_in_order(inputs_.artifacts.size(), options_.jobs, [&](size_t index) {
      inputs_.artifacts[index] = {};
      return Finish();
    });
  }

 private:
  void assemble_and_judge(const Artifact& bytecode, size_t index, const AssemblyCache& cache) {
    std::vector<std::string> archs;
    for (const std::string& arch : options_.archs) add_once(archs, arch);
    if (archs.empty()) archs.emplace_back(kDefaultArch);
    const std::vector<Mode> modes =
        inputs_.mode ? std::vector{*inputs_.mode} : std::vector{Mode::kLine, Mode::kFull};
    std::vector<Build> builds;
    for (const std::string& arch : archs) {
      for (const Mode mode : modes) builds.push_back({{toolchain_->fingerprint()}, arch, mode});
    }
    std::vector<Assembly> assemblies(builds.size());
    const std::string input(MappedFile(bytecode.path, kBinaryFileLimit).bytes());
    within(bytecode.path, [&] {
      toolchain_->require_to_read(bytecode.format_version);
      for_each_index(builds.size(), options_.jobs, [&](size_t at) {
        assemblies[at] = cache.assemble_bytecode(
            *toolchain_, input,
            {.arch = builds[at].arch, .mode = builds[at].mode, .keeps_ptx = true});
      });
    });
    kept_.start(bytecode.path);
    for (size_t at = 0; at < builds.size(); ++at) {
      kept_.save(builds[at], assemblies[at]);
      const std::optional<std::string>& bytes = assemblies[at].cubin;
      if (!bytes) {
        account_for_refusal(bytecode, index, builds[at], assemblies[at]);
        continue;
      }
      const Artifact cubin = read_output(bytecode, *bytes, Stage::kCubin, options_.cross_check);
      std::optional<Artifact> ptx;
      if (const std::optional<std::string>& text = assemblies[at].ptx)
        ptx = read_output(bytecode, *text, Stage::kPtx, false);
      judge_.judge_artifacts(std::array{&cubin},
                             Stages(std::array{&bytecode, &cubin}, options_.kernels),
                             builds[at].mode, Assembled{ptx ? &*ptx : nullptr});
    }
  }

  void account_for_refusal(const Artifact& bytecode, size_t index, const Build& build,
                           const Assembly& assembly) {
    const Completion& completion = assembly.completion;
    const std::string cell = fmt::format("{} in {} mode", build.arch, to_string(build.mode));
    std::string reason = fmt::format(
        "tileiras {} {}", build.provenance.assembler[Component::kTileiras], assembly.failure());
    const Limitation* known = completion.exit_code ? inputs_.limitations.explanation(
                                                         build, bytecode, *completion.exit_code)
                                                   : nullptr;
    if (known != nullptr) {
      judge_.log().mention(*known);
      reason += fmt::format("; this is the known limitation {}", known->id);
    }
    ledger_.note(Gap::kCubinNotAssembled, "the cubin for " + cell, reason, index);
    const bool is_at_fault =
        std::ranges::any_of(report_.findings, [&](const ReportFinding& finding) {
          return finding.artifact == index && finding.severity == Severity::kError &&
                 !finding.manifest_entry && finding.counts();
        });
    // The findings in the bytecode already fail the check, and say more than the assembler does.
    if (is_at_fault && completion.exit_code == kInvalidBytecode) {
      add_once(report_.errors_behind_findings,
               fmt::format("{}: not assembled: {}", bytecode.path, reason));
      return;
    }
    refusals_.try_emplace({bytecode.path, reason}).first->second.push_back(cell);
  }

  /// Those of the last stage, if all its artifacts agree.
  void report_common_tools() {
    std::vector<Fingerprint> seen;
    for (const ReportArtifact& artifact : report_.artifacts) {
      if (artifact.stage == report_.artifacts.back().stage) add_once(seen, artifact.toolchain);
    }
    if (seen.size() == 1) report_.toolchain = seen.front();
  }

  void account_for_gaps() {
    for (const auto& [refusal, cells] : refusals_) {
      report_.errors.push_back(fmt::format("{}: not assembled for {}: {}", refusal.first,
                                           join(cells, ", "), refusal.second));
    }
    // A finding is a definite answer, and often the reason why an entry could not be checked.
    if (const std::optional<std::string> gap = ledger_.close())
      report_.errors_behind_findings.push_back(*gap);
    const auto has_nothing = [](const ReportArtifact& one) { return one.functions.empty(); };
    if (std::ranges::all_of(report_.artifacts, has_nothing)) {
      report_.errors_behind_findings.push_back(fmt::format(
          "{}: no function was checked, as none that was selected has debug information",
          abbreviate(join(options_.files, ", "), 200)));
    }
  }

  const CheckOptions& options_;
  const Toolchain* toolchain_;
  Report& report_;
  Inputs inputs_;
  Judge judge_;
  Ledger& ledger_;
  KeptFiles kept_;
  /// The architectures and modes that failed, by file and reason.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> refusals_;
};

}  // namespace

Report run_gate(const CheckOptions& options) {
  Report report;
  try {
    if (!options.manifest.empty()) report.manifest = options.manifest;
    std::optional<Toolchain> toolchain;
    if (!options.toolchain.empty())
      report.toolchain = toolchain.emplace(options.toolchain).fingerprint();
    const std::optional<Baseline> baseline = read_baseline(options);
    Gate(options, toolchain ? &*toolchain : nullptr, report).run();
    conclude(report, baseline, options);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    report.errors.emplace_back(error.what());
    decide(report, {options.fail_on_warning});
  }
  return report;
}

}  // namespace plumbline
