#include "gate/gate.h"

#include <algorithm>
#include <array>

#include "gate/coverage.h"
#include "gate/finding_log.h"
#include "gate/inputs.h"
#include "gate/ledger.h"
#include "gate/stages.h"
#include "readers/read_artifact.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::string_view kDefaultArch = "sm_120";
/// tileiras's exit code for bytecode that it finds invalid.
constexpr int kInvalidBytecode = 3;

SourceFinder source_finder(const CheckOptions& options, const std::optional<Manifest>& manifest) {
  return manifest ? SourceFinder(options.source_root, manifest->root, manifest->sources)
                  : SourceFinder(options.source_root);
}

class Gate {
 public:
  Gate(const CheckOptions& options, const Toolchain* toolchain, Report& report)
      : options_(options),
        toolchain_(toolchain),
        report_(report),
        inputs_(read_inputs(options)),
        log_(report, source_finder(options, inputs_.manifest)),
        ledger_(report, inputs_.manifest ? &*inputs_.manifest : nullptr) {}

  void run() {
    const std::vector<const Artifact*> given = inputs_.artifact_list();
    const Stages stages(given, options_.kernels);
    const bool has_cubin = given.back()->stage == Stage::kCubin;
    if (!has_cubin && toolchain_ != nullptr) {
      if (options_.install) toolchain_->install();
      toolchain_->require_installed();
    }
    for (const std::string& path : inputs_.left_out)
      ledger_.note(path, "--arch leaves it out", std::nullopt);
    if (!has_cubin && toolchain_ == nullptr) {
      ledger_.note("the cubin", "neither a cubin nor a --toolchain was given", std::nullopt);
    }

    for (const Artifact* artifact : given) {
      const size_t index = judge_artifact(*artifact, stages, inputs_.mode);
      if (!has_cubin && toolchain_ != nullptr && !stages.selected_functions(*artifact).empty())
        assemble_and_judge(*artifact, index);
    }
    if (toolchain_ == nullptr) report_common_ptxas();
    decide();
  }

 private:
  /// Returns the artifact's index in the report.
  size_t judge_artifact(const Artifact& artifact, const Stages& stages,
                        std::optional<Mode> asked_mode, bool assembled = false) {
    const bool is_cubin = artifact.stage == Stage::kCubin;
    const Fingerprint fingerprint = is_cubin ? fingerprint_of(artifact, toolchain_) : Fingerprint();
    const size_t index = report_.artifacts.size();
    report_.artifacts.push_back({artifact.path, assembled, artifact.stage, artifact.format_version,
                                 artifact.arch, artifact.mode, fingerprint});
    const std::vector<const Function*> functions = stages.selected_functions(artifact);
    for (const Finding& finding : judge(ArtifactSubject{artifact, functions, asked_mode})) {
      log_.add(index, finding, nullptr);
    }
    if (options_.cross_check && is_cubin && artifact.compile_units == 0) {
      ledger_.note("DIEs with a second reader", "the cubin has none", index);
    }
    for (const Function* function : functions) {
      // Routines that the assembler added have nothing to judge.
      if (function->is_kernel || function->mode != Mode::kNone || artifact.mode == Mode::kNone) {
        judge_function(index, artifact, *function, stages);
      }
    }
    return index;
  }

  void judge_function(size_t index, const Artifact& artifact, const Function& function,
                      const Stages& stages) {
    const Function* earlier = stages.earlier(artifact, function);
    const bool has_locations = function.mode != Mode::kNone;
    std::optional<Baseline> baseline;
    if (has_locations && earlier != nullptr && earlier->mode != Mode::kNone)
      baseline.emplace(*earlier, function);
    LocationPool scratch;
    std::vector<EntryOutcome> outcomes;
    if (has_locations && inputs_.manifest) {
      outcomes = match_manifest(*inputs_.manifest, artifact, function, earlier, scratch);
    }
    const FunctionSubject subject{artifact, function,
                                  earlier,  baseline ? &*baseline : nullptr,
                                  outcomes, stages.stage_without(function)};

    const Build build{report_.artifacts[index].toolchain, artifact.arch, function.mode};
    std::map<const ManifestEntry*, std::string> waived_entries;
    for (const Finding& finding : judge(subject)) {
      const Limitation* waiver = inputs_.limitations.waiver(build, subject, finding);
      if (waiver != nullptr && finding.entry != nullptr)
        waived_entries.emplace(finding.entry, waiver->id);
      log_.add(index, finding, waiver);
    }
    ledger_.account_for(index, subject, waived_entries);

    ReportFunction judged{function.symbol, function.is_kernel, {}, measure_coverage(subject)};
    if (baseline) judged.compared_with.emplace_back(to_string(Stage::kBytecode));
    if (judged.coverage.manifest_chains) judged.compared_with.emplace_back("manifest");
    report_.artifacts[index].functions.push_back(std::move(judged));
  }

  void assemble_and_judge(const Artifact& bytecode, size_t index) {
    std::vector<std::string> archs;
    for (const std::string& arch : options_.archs) add_once(archs, arch);
    if (archs.empty()) archs.emplace_back(kDefaultArch);
    const std::vector<Mode> modes =
        inputs_.mode ? std::vector{*inputs_.mode} : std::vector{Mode::kLine, Mode::kFull};
    for (const std::string& arch : archs) {
      for (const Mode mode : modes) {
        const Assembly assembly = toolchain_->assemble(bytecode, arch, mode);
        if (!assembly.cubin) {
          account_for_refusal(bytecode, index, {toolchain_->fingerprint(), arch, mode},
                              assembly.completion);
          continue;
        }
        const Artifact cubin = within("the assembler's output for " + bytecode.path, [&] {
          Artifact read = read_artifact("cubin", *assembly.cubin, {options_.cross_check});
          if (read.stage != Stage::kCubin) fail("not a cubin");
          read.path = bytecode.path;
          return read;
        });
        judge_artifact(cubin, Stages(std::array{&bytecode, &cubin}, options_.kernels), mode, true);
      }
    }
  }

  void account_for_refusal(const Artifact& bytecode, size_t index, const Build& build,
                           const Completion& completion) {
    const std::string cell = fmt::format("{} in {} mode", build.arch, to_string(build.mode));
    std::string reason =
        fmt::format("tileiras {} {}", build.fingerprint[Component::kTileiras],
                    completion.succeeded() ? "wrote no cubin" : completion.summary());
    const Limitation* known = completion.exit_code ? inputs_.limitations.explanation(
                                                         build, bytecode, *completion.exit_code)
                                                   : nullptr;
    if (known != nullptr) {
      log_.mention(*known);
      reason += fmt::format("; this is the known limitation {}", known->id);
    }
    ledger_.note("the cubin for " + cell, reason, index);
    const bool is_at_fault =
        std::ranges::any_of(report_.findings, [&](const ReportFinding& finding) {
          return finding.artifact == index && finding.severity == Severity::kError &&
                 !finding.manifest_entry;
        });
    // The findings in the bytecode already fail the check, and say more than the assembler does.
    if (is_at_fault && completion.exit_code == kInvalidBytecode) return;
    refusals_.try_emplace({bytecode.path, reason}).first->second.push_back(cell);
  }

  void report_common_ptxas() {
    std::vector<Fingerprint> seen;
    for (const ReportArtifact& artifact : report_.artifacts) {
      if (artifact.stage == Stage::kCubin) add_once(seen, artifact.toolchain);
    }
    if (seen.size() == 1) report_.toolchain = seen.front();
  }

  void decide() {
    for (const auto& [refusal, cells] : refusals_) {
      report_.errors.push_back(fmt::format("{}: not assembled for {}: {}", refusal.first,
                                           join(cells, ", "), refusal.second));
    }
    const Severity failing = options_.fail_on_warning ? Severity::kWarning : Severity::kError;
    const bool fails = std::ranges::any_of(report_.findings, [&](const ReportFinding& finding) {
      return finding.severity >= failing && !finding.limitation;
    });
    // A finding is a definite answer, and often the reason why an entry could not be checked.
    const std::optional<std::string> gap = ledger_.close(!options_.kernels.empty());
    if (gap && !fails) report_.errors.push_back(*gap);

    if (!report_.errors.empty()) {
      report_.verdict = Verdict::kError;
    } else if (fails) {
      report_.verdict = Verdict::kFail;
    } else {
      report_.verdict =
          report_.limitations.empty() ? Verdict::kPass : Verdict::kPassWithLimitations;
    }
  }

  const CheckOptions& options_;
  const Toolchain* toolchain_;
  Report& report_;
  Inputs inputs_;
  FindingLog log_;
  Ledger ledger_;
  /// The architectures and modes that failed, by file and reason.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> refusals_;
};

}  // namespace

void run_gate(const CheckOptions& options, Report& report) {
  if (!options.manifest.empty()) report.manifest = options.manifest;
  std::optional<Toolchain> toolchain;
  if (!options.toolchain.empty())
    report.toolchain = toolchain.emplace(options.toolchain).fingerprint();
  Gate(options, toolchain ? &*toolchain : nullptr, report).run();
}

}  // namespace plumbline
