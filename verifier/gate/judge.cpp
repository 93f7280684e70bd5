#include "gate/judge.h"

#include <algorithm>
#include <utility>

#include "gate/coverage.h"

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
      expectations_(manifest_),
      kernels_(manifest_) {
  for (const auto& [rule, severity] : options.severities) {
    if (severity == "off") ledger_.note("the rule " + rule, "it is turned off", std::nullopt);
  }
}

Docket Judge::docket_of(const Artifact& artifact, const Stages& stages,
                        std::optional<Mode> asked_mode) const {
  const std::vector<const Artifact*> texts =
      artifact.stage == Stage::kCubin ? stages.ptx_of(artifact) : std::vector<const Artifact*>();
  return {artifact,
          stages,
          asked_mode,
          fingerprint_of(artifact, texts, toolchain_),
          stages.selected_functions(artifact),
          may_hide_inlining(artifact)};
}

void Judge::judge_artifacts(std::span<const Artifact* const> artifacts, const Stages& stages,
                            std::optional<Mode> asked_mode, bool assembled) {
  // Each artifact as a whole, then its functions.
  std::vector<std::pair<const Docket*, const Function*>> steps;
  std::deque<Docket> dockets;
  for_each_in_order(artifacts.size(), options_.jobs, [&](size_t index) -> Finish {
    return [&, docket = docket_of(*artifacts[index], stages, asked_mode)] {
      steps.emplace_back(&dockets.emplace_back(docket), nullptr);
      for (const Function* function : docket.functions)
        steps.emplace_back(&dockets.back(), function);
    };
  });
  for_each_in_order(steps.size(), options_.jobs, [&](size_t index) -> Finish {
    const auto [docket, function] = steps[index];
    return
        [&, index,
         finish = function != nullptr ? examine(*docket, *function) : examine(*docket, assembled)] {
          if (finish) finish();
          if (options_.progress) options_.progress(index + 1, steps.size(), "parts checked");
        };
  });
}

Finish Judge::examine(const Docket& docket, bool assembled) {
  const ArtifactSubject subject{docket.artifact, docket.functions, docket.asked_mode,
                                docket.stages.artifacts(), manifest_};
  return [this, &docket, assembled, findings = judge(subject)] {
    const Artifact& artifact = docket.artifact;
    const size_t index = report_.artifacts.size();
    report_.artifacts.push_back({artifact.path,
                                 assembled,
                                 artifact.stage,
                                 artifact.format_version,
                                 artifact.arch,
                                 artifact.mode,
                                 docket.fingerprint,
                                 {},
                                 artifact.member});
    expectations_.cover(artifact.stage, nullptr, nullptr);
    ledger_.account_for(index, artifact);
    for (const Finding& finding : findings)
      log_.add(index, finding, nullptr, expectations_.accept(artifact.stage, finding, nullptr));
    if (options_.cross_check && artifact.stage == Stage::kCubin && artifact.compile_units == 0)
      ledger_.note("DIEs with a second reader", "the cubin has none", index);
  };
}

Finish Judge::examine(const Docket& docket, const Function& function) {
  if (!Examination::is_due(docket, function)) return {};
  auto examination =
      std::make_shared<const Examination>(docket, function, settings_, kernels_, sources_);
  const FunctionSubject& subject = examination->subject();
  ReportFunction judged{function.symbol, function.is_kernel, {}, measure_coverage(subject)};
  if (options_.with_locations && !settings_.classifies && locations_.has_room())
    judged.locations = locations_of(subject);
  if (subject.baseline != nullptr)
    judged.compared_with.emplace_back(to_string(subject.earlier->stage));
  if (Ledger::checks_a_promise(subject)) judged.compared_with.emplace_back("manifest");
  return [this, examination = std::move(examination), judged = std::move(judged)]() mutable {
    record(*examination, std::move(judged));
  };
}

void Judge::record(const Examination& examination, ReportFunction judged) {
  const size_t index = report_.artifacts.size() - 1;
  const FunctionSubject& subject = examination.subject();
  const Stage stage = subject.function.stage;
  expectations_.cover(stage, &subject.function, subject.earlier);
  Ledger::Waivers waivers;
  for (const auto& [finding, waiver, shape] : examination.rulings()) {
    if (waiver != nullptr && !finding.promise.empty()) waivers.emplace(finding.promise, waiver->id);
    log_.add(index, finding, waiver, expectations_.accept(stage, finding, subject.earlier), shape);
  }
  ledger_.account_for(index, subject, waivers);
  if (judged.locations && !locations_.admit(*judged.locations)) judged.locations.reset();
  report_.artifacts[index].functions.push_back(std::move(judged));
}

void Judge::judge_run() {
  const std::vector<const ExpectedFinding*> gone =
      expectations_.close(!options_.kernels.empty(), ledger_);
  for (const Finding& finding : judge(RunSubject{gone}))
    log_.add(report_.artifacts.size() - 1, finding, nullptr, nullptr);
}

}  // namespace plumbline
