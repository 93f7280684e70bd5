#include "gate/judge.h"

#include <algorithm>
#include <utility>

#include "gate/coverage.h"
#include "readers/source_name.h"

namespace plumbline {
namespace {

SourceFinder source_finder(const CheckOptions& options, const Manifest* manifest) {
  return manifest != nullptr ? SourceFinder(options.source_root, manifest->root, manifest->sources)
                             : SourceFinder(options.source_root);
}

bool may_hide_inlining(const Artifact& artifact) {
  const auto has_inlined = [](const Function& function) {
    return std::ranges::any_of(function.sites, &Site::is_inlined);
  };
  return artifact.stage >= Stage::kPtx && std::ranges::none_of(artifact.functions, has_inlined) &&
         std::ranges::find(artifact.tools, to_string(Component::kLibnvvm), &Tool::name) ==
             artifact.tools.end();
}

std::vector<const ManifestKernel*> promises_of(const Manifest* manifest, const Function& function,
                                               const Function* earlier) {
  std::vector<const ManifestKernel*> promises;
  if (manifest == nullptr) return promises;
  for (const ManifestKernel& kernel : manifest->kernels) {
    if (names_function(kernel.name, function, earlier)) promises.push_back(&kernel);
  }
  return promises;
}

}  // namespace

Judge::Judge(const CheckOptions& options, const Settings& settings, const Toolchain* toolchain,
             Report& report)
    : options_(options),
      settings_(settings),
      manifest_(settings.manifest_if_any()),
      toolchain_(toolchain),
      report_(report),
      sources_(source_finder(options, manifest_)),
      log_(report, sources_, options.severities),
      locations_(report, sources_),
      ledger_(report, manifest_),
      expectations_(manifest_) {
  for (const auto& [rule, severity] : options.severities) {
    if (severity == "off") ledger_.note("the rule " + rule, "it is turned off", std::nullopt);
  }
}

size_t Judge::judge_artifact(const Artifact& artifact, const Stages& stages,
                             std::optional<Mode> asked_mode, bool assembled) {
  const bool is_cubin = artifact.stage == Stage::kCubin;
  const Fingerprint fingerprint = fingerprint_of(
      artifact, is_cubin ? stages.ptx_of(artifact) : std::vector<const Artifact*>(), toolchain_);
  const size_t index = report_.artifacts.size();
  report_.artifacts.push_back({artifact.path,
                               assembled,
                               artifact.stage,
                               artifact.format_version,
                               artifact.arch,
                               artifact.mode,
                               fingerprint,
                               {},
                               artifact.member});
  const std::vector<const Function*> functions = stages.selected_functions(artifact);
  expectations_.cover(artifact.stage, nullptr, nullptr);
  ledger_.account_for(index, artifact);
  for (const Finding& finding :
       judge(ArtifactSubject{artifact, functions, asked_mode, stages.artifacts(), manifest_})) {
    log_.add(index, finding, nullptr, expectations_.accept(artifact.stage, finding, nullptr));
  }
  if (options_.cross_check && is_cubin && artifact.compile_units == 0) {
    ledger_.note("DIEs with a second reader", "the cubin has none", index);
  }
  may_hide_inlining_ = may_hide_inlining(artifact);
  for (const Function* function : functions)
    judge_function(index, artifact, *function, stages, asked_mode);
  return index;
}

void Judge::judge_function(size_t index, const Artifact& artifact, const Function& function,
                           const Stages& stages, std::optional<Mode> asked_mode) {
  const Function* earlier = stages.earlier(artifact, function);
  const bool has_locations = function.mode != Mode::kNone;
  const bool had_locations = earlier != nullptr && earlier->mode != Mode::kNone;
  // Routines that a tool added have nothing to judge.
  if (!function.is_kernel && !has_locations && !had_locations && artifact.mode != Mode::kNone)
    return;

  LocationPool scratch;
  std::optional<Function> earlier_whole;
  std::optional<Baseline> baseline;
  std::optional<SourceReview> review;
  if (has_locations && had_locations) {
    earlier_whole = stages.with_inlined_callees(*earlier, function, scratch);
    if (earlier_whole) earlier = &*earlier_whole;
    baseline.emplace(*earlier, function);
  } else if (has_locations) {
    review =
        review_sources(function, {is_python_symbol(function.symbol), may_hide_inlining_}, sources_);
  }

  const std::vector<const ManifestKernel*> promises = promises_of(manifest_, function, earlier);
  std::optional<Function> whole;
  std::vector<EntryOutcome> outcomes;
  if (has_locations && !promises.empty()) {
    whole = stages.with_all_callees(function, scratch);
    outcomes = match_manifest(*manifest_, whole ? *whole : function, earlier, scratch);
  }
  record(index, {.artifact = artifact,
                 .function = function,
                 .earlier = earlier,
                 .baseline = baseline ? &*baseline : nullptr,
                 .manifest = manifest_,
                 .promises = promises,
                 .outcomes = outcomes,
                 .absent_from = stages.stage_without(artifact, function),
                 .asked_mode = asked_mode,
                 .sources = review ? &*review : nullptr});
}

void Judge::record(size_t index, const FunctionSubject& subject) {
  const Function& function = subject.function;
  const Build build{report_.artifacts[index].toolchain, subject.artifact.arch, function.mode};
  expectations_.cover(function.stage, &function, subject.earlier);
  Ledger::Waivers waivers;
  for (const Finding& finding : judge(subject)) {
    const Limitation* waiver = settings_.limitations.waiver(build, subject, finding);
    if (waiver != nullptr && !finding.promise.empty()) waivers.emplace(finding.promise, waiver->id);
    log_.add(index, finding, waiver, expectations_.accept(function.stage, finding, subject.earlier),
             settings_.classifies ? classify(subject, finding) : Shape());
  }
  ledger_.account_for(index, subject, waivers);

  ReportFunction judged{function.symbol, function.is_kernel, {}, measure_coverage(subject)};
  if (options_.with_locations && !settings_.classifies)
    judged.locations = locations_.record(subject);
  if (subject.baseline != nullptr)
    judged.compared_with.emplace_back(to_string(subject.earlier->stage));
  if (Ledger::checks_a_promise(subject)) judged.compared_with.emplace_back("manifest");
  report_.artifacts[index].functions.push_back(std::move(judged));
}

void Judge::judge_run() {
  const std::vector<const ExpectedFinding*> gone =
      expectations_.close(!options_.kernels.empty(), ledger_);
  for (const Finding& finding : judge(RunSubject{gone}))
    log_.add(report_.artifacts.size() - 1, finding, nullptr, nullptr);
}

}  // namespace plumbline
