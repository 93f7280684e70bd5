#include "gate/build_judge.h"

#include <algorithm>
#include <array>

#include "gate/causes.h"
#include "readers/read_artifact.h"
#include "support/error.h"
#include "support/files.h"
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

}  // namespace

BuildJudge::BuildJudge(const CheckOptions& options, const Settings& settings,
                       const Toolchain* toolchain, Report& report)
    : options_(options),
      settings_(settings),
      toolchain_(toolchain),
      report_(report),
      judge_(options, settings, toolchain, report),
      ledger_(judge_.ledger()),
      kept_(options) {}

bool BuildJudge::assembles(const BuildInputs& build) const {
  return toolchain_ != nullptr && build.artifacts.back().stage != Stage::kCubin &&
         std::ranges::any_of(build.artifact_list(), is_file_of_bytecode);
}

void BuildJudge::add(const BuildInputs& build, std::span<const std::string> shared) {
  const std::vector<const Artifact*> given = build.artifact_list();
  const Stages stages(given, options_.kernels);
  const bool is_assembled = assembles(build);
  if (is_assembled && !cache_) {
    if (options_.install) toolchain_->install();
    toolchain_->require_installed();
    cache_.emplace(cache_options_of(options_));
  }
  ledger_.note(build.left_out, std::nullopt);
  if (given.back()->stage != Stage::kCubin && !is_assembled) {
    ledger_.note(Gap::kCubinNotGiven, "the cubin",
                 std::ranges::any_of(given, is_file_of_bytecode)
                     ? "neither a cubin nor a --toolchain was given"
                     : "none was given");
  }
  std::vector<const Artifact*> waiting;
  for (const Artifact* artifact : given) {
    if (contains(shared, artifact->path)) continue;
    const size_t selected = stages.selected_functions(*artifact).size();
    const bool has_work = selected > 0;
    if (has_work || artifact->member.empty()) waiting.push_back(artifact);
    if (selected < artifact->functions.size() && !settings_.is_only_run())
      ledger_.note(Gap::kLeftOut, "the other functions", "--kernel leaves them out");
    if (!is_assembled || !cache_ || !has_work || !is_file_of_bytecode(artifact)) continue;
    judge_.judge_artifacts(std::exchange(waiting, {}), stages, settings_.mode);
    assemble_and_judge(*artifact, report_.artifacts.size() - 1, *cache_);
  }
  judge_.judge_artifacts(waiting, stages, settings_.mode);
}

void BuildJudge::assemble_and_judge(const Artifact& bytecode, size_t index,
                                    const AssemblyCache& cache) {
  std::vector<std::string> archs;
  for (const std::string& arch : options_.archs) add_once(archs, arch);
  if (archs.empty()) archs.emplace_back(kDefaultArch);
  const std::vector<Mode> modes =
      settings_.mode ? std::vector{*settings_.mode} : std::vector{Mode::kLine, Mode::kFull};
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
                           Stages(std::array{&bytecode, &cubin}, options_.kernels), builds[at].mode,
                           Assembled{ptx ? &*ptx : nullptr});
  }
}

void BuildJudge::account_for_refusal(const Artifact& bytecode, size_t index, const Build& build,
                                     const Assembly& assembly) {
  const Completion& completion = assembly.completion;
  const std::string cell = fmt::format("{} in {} mode", build.arch, to_string(build.mode));
  std::string reason = fmt::format(
      "tileiras {} {}", build.provenance.assembler[Component::kTileiras], assembly.failure());
  const Limitation* known = completion.exit_code ? settings_.limitations.explanation(
                                                       build, bytecode, *completion.exit_code)
                                                 : nullptr;
  if (known != nullptr) {
    judge_.log().mention(*known);
    reason += fmt::format("; this is the known limitation {}", known->id);
  }
  ledger_.note(Gap::kCubinNotAssembled, "the cubin for " + cell, reason, index);
  const bool is_at_fault = std::ranges::any_of(report_.findings, [&](const ReportFinding& finding) {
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

void BuildJudge::close() {
  judge_.judge_run();
  write_headlines(report_, judge_.log().clues());
  for (const auto& [refusal, cells] : refusals_) {
    report_.errors.push_back(fmt::format("{}: not assembled for {}: {}", refusal.first,
                                         join(cells, ", "), refusal.second));
  }
  // A finding is a definite answer, and often the reason why an entry could not be checked.
  if (const std::optional<std::string> gap = ledger_.close())
    report_.errors_behind_findings.push_back(*gap);
  const auto has_nothing = [](const ReportArtifact& one) { return one.functions.empty(); };
  if (std::ranges::all_of(report_.artifacts, has_nothing)) {
    report_.errors_behind_findings.push_back(
        fmt::format("{}: no function was checked, as none that was selected has debug information",
                    abbreviate(join(options_.files, ", "), 200)));
  }
}

}  // namespace plumbline
