#include "gate/judge.h"

#include <algorithm>
#include <utility>

#include "gate/coverage.h"
#include "gate/exclusion.h"
#include "gate/makers.h"
#include "gate/misplaced_code.h"
#include "gate/variable_log.h"

namespace plumbline {
namespace {

SourceFinder source_finder(const CheckOptions& options, const Manifest* manifest) {
  return manifest != nullptr ? SourceFinder(options.source_root, manifest->root, manifest->sources)
                             : SourceFinder(options.source_root);
}

bool may_hide_inlining(const Artifact& artifact) {
  const auto has_inlined = [](const Function& function) {
    return std::ranges::any_of(function.instructions, &Instruction::is_inlined);
  };
  return capabilities(artifact).optimised &&
         std::ranges::none_of(artifact.functions, has_inlined) &&
         std::ranges::find(artifact.tools, to_string(Component::kLibnvvm), &Tool::name) ==
             artifact.tools.end();
}

/// Starting a thread takes longer than a few small functions do.
bool is_little_work(std::span<const Artifact* const> artifacts) {
  constexpr size_t kFewInstructions = 1000;
  size_t instructions = 0;
  for (const Artifact* artifact : artifacts) {
    for (const Function& function : artifact->functions)
      instructions += function.instructions.size();
  }
  return instructions < kFewInstructions;
}

std::optional<Stage> first_stage_by_links(const FunctionSubject& subject, const Finding& finding) {
  const Links* links = subject.lineage != nullptr ? subject.lineage->to_ptx() : nullptr;
  if (links == nullptr) return std::nullopt;
  if (finding.link != nullptr) return Lineage::first_with_location({finding.link, 1});
  std::optional<Stage> first;
  for (const Instruction* instruction : finding.instructions) {
    const std::optional<Stage> own = Lineage::first_with_location(links->of(*instruction));
    if (!first || (own && own < first)) first = own;
  }
  return first;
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
      ledger_(report, manifest_, options),
      expectations_(manifest_),
      index_(manifest_),
      stated_(settings.stated) {}

void Judge::start_build() {
  // One that failed before its first artifact leaves its number to the next.
  build_ = report_.artifacts.empty() ? 0 : report_.artifacts.back().build.value_or(0) + 1;
}

ArtifactContext Judge::context_of(const Artifact& artifact, const Stages& stages,
                                  std::optional<Mode> asked_mode,
                                  std::optional<Assembled> assembled) const {
  ArtifactContext context{artifact,
                          stages,
                          asked_mode,
                          provenance_of(artifact, stages, toolchain_, stated_),
                          stages.selected_functions(artifact),
                          may_hide_inlining(artifact),
                          assembled,
                          describes_variables(artifact)};
  std::set<const void*> units;
  for (const Function* function : context.functions) {
    if (function->debug.globals == nullptr) continue;
    const Function* earlier = stages.earlier(artifact, *function);
    if (units.insert(earlier != nullptr ? earlier->debug.globals.get() : nullptr).second)
      context.keepers_of_globals.insert(function);
  }
  return context;
}

void Judge::judge_artifacts(std::span<const Artifact* const> artifacts, const Stages& stages,
                            std::optional<Mode> asked_mode, std::optional<Assembled> assembled) {
  const size_t jobs = is_little_work(artifacts) ? 1 : options_.jobs;
  // Each artifact as a whole, then its functions.
  std::vector<std::pair<const ArtifactContext*, const Function*>> steps;
  std::deque<ArtifactContext> contexts;
  for_each_in_order(artifacts.size(), jobs, [&](size_t index) -> Finish {
    return [&, context = context_of(*artifacts[index], stages, asked_mode, assembled)] {
      steps.emplace_back(&contexts.emplace_back(context), nullptr);
      for (const Function* function : context.functions) {
        steps.emplace_back(&contexts.back(), function);
        const SourcePath* file = function->is_kernel ? own_file_of(*function) : nullptr;
        if (file != nullptr) sources_.add_kernel_file(file->normal);
      }
    };
  });
  for_each_in_order(steps.size(), jobs, [&](size_t index) -> Finish {
    const auto [context, function] = steps[index];
    return [&, index,
            finish = function != nullptr ? examine(*context, *function) : examine(*context)] {
      finish();
      if (options_.progress) options_.progress(index + 1, steps.size(), "parts checked");
    };
  });
}

Finish Judge::examine(const ArtifactContext& context) {
  Omissions omissions;
  Findings findings;
  if (!settings_.is_only_run()) {
    findings = judge(ArtifactSubject{context.artifact, context.functions, context.asked_mode,
                                     context.stages.artifacts(), manifest_, &omissions});
  }
  return [this, &context, findings = std::move(findings), omissions = std::move(omissions)] {
    const Artifact& artifact = context.artifact;
    const size_t index = report_.artifacts.size();
    report_.artifacts.push_back({artifact.path,
                                 context.assembled.has_value(),
                                 artifact.stage,
                                 artifact.format_version,
                                 artifact.arch,
                                 artifact.mode,
                                 context.provenance.assembler,
                                 {},
                                 artifact.member,
                                 context.provenance.front_ends,
                                 build_});
    expectations_.cover(artifact.stage, nullptr, nullptr);
    if (!settings_.is_only_run()) ledger_.account_for(index, artifact);
    ledger_.note(omissions, index);
    const Build build{context.provenance, artifact.arch, artifact.mode};
    for (const Finding& finding : findings) {
      log_.add(index, {finding, settings_.limitations.excuse(build, artifact, finding)},
               expectations_.accept(artifact.stage, finding, nullptr));
    }
    if (options_.cross_check && artifact.stage == Stage::kCubin && artifact.compile_units == 0)
      ledger_.note(Gap::kNoDies, "DIEs with a second reader", "the cubin has none", index);
  };
}

Finish Judge::examine(const ArtifactContext& context, const Function& function) {
  if (!Examination::is_due(context, function)) {
    return [this] {
      ledger_.note(Gap::kRoutineUnlocated, "routines without locations",
                   "a tool added them, or they were built without debug information",
                   report_.artifacts.size() - 1);
    };
  }
  auto examination =
      std::make_shared<const Examination>(context, function, settings_, index_, sources_);
  const FunctionSubject& subject = examination->subject();
  ReportFunction judged{function.symbol, function.is_kernel};
  if (!subject.is_only_run) {
    judged.coverage = measure_coverage(subject);
    judged.links = count_links(subject);
  }
  if (options_.with_locations && !settings_.classifies && locations_.has_room()) {
    judged.locations = locations_of(subject);
    if (subject.variables != nullptr) judged.variables = report_variables(function);
  }
  if (subject.legal_chains != nullptr && !subject.is_only_run)
    judged.compared_with.emplace_back(to_string(subject.earlier->stage));
  if (Ledger::checks_a_promise(subject)) judged.compared_with.emplace_back("manifest");
  if (subject.discrepancies != nullptr) judged.compared_with.emplace_back("trace");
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
  MisplacedCode misplaced;
  for (const Ruling& ruling : examination.rulings()) {
    const Finding& finding = ruling.finding;
    const Limitation* waiver = ruling.excuse.waiver;
    if (is_excluded(finding, options_.excluded_sources)) continue;
    if (waiver != nullptr && !finding.promise.empty()) waivers.emplace(finding.promise, waiver->id);
    if (misplaced.repeats(finding)) continue;
    const ExpectedFinding* expected = expectations_.accept(stage, finding, subject.earlier);
    misplaced.add(finding, waiver != nullptr || expected != nullptr);
    log_.add(index, ruling, expected, first_stage_by_links(subject, finding));
  }
  if (!subject.is_only_run) {
    ledger_.account_for(index, subject, waivers);
    ledger_.note(examination.omissions(), index);
  }
  if (judged.locations && !locations_.admit(*judged.locations)) {
    judged.locations.reset();
    judged.variables.reset();
  }
  report_.artifacts[index].functions.push_back(std::move(judged));
}

void Judge::judge_run() {
  ledger_.account_for(sources_);
  const std::vector<const ExpectedFinding*> gone =
      expectations_.close(!options_.kernels.empty(), ledger_);
  for (const Finding& finding : judge(RunSubject{gone}))
    log_.add(report_.artifacts.size() - 1, {finding}, nullptr);
}

}  // namespace plumbline
