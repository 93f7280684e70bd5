#include "gate/examination.h"

#include <algorithm>

#include "manifest/builds.h"
#include "model/compare.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/search_budget.h"

namespace plumbline {
namespace {

const Function* ptx_between(const ArtifactContext& context, const Function& function) {
  if (!context.assembled || context.assembled->ptx == nullptr) return nullptr;
  const std::vector<Function>& functions = context.assembled->ptx->functions;
  const auto found = std::ranges::find(functions, function.symbol, &Function::symbol);
  return found != functions.end() ? &*found : nullptr;
}

}  // namespace

Examination::Examination(const ArtifactContext& context, const Function& function,
                         const Settings& settings, const ManifestIndex& index,
                         SourceFinder& sources)
    : subject_{.artifact = context.artifact,
               .function = function,
               .earlier = context.stages.earlier(context.artifact, function),
               .is_assembled = context.assembled.has_value(),
               .manifest = settings.manifest_if_any(),
               .absent_from = context.stages.stage_without(context.artifact, function),
               .asked_mode = context.asked_mode,
               .source_finder = &sources} {
  subject_.omissions = &omissions_;
  subject_.is_only_run = settings.is_only_run();
  if (settings.discrepancies != nullptr && settings.discrepancies->contains(&function))
    subject_.discrepancies = &settings.discrepancies->at(&function);
  if (const Function* earlier = subject_.earlier; function.debug.mode != Mode::kNone) {
    compare(context, sources);
    find_pins(context, earlier, index.pins);
    gather_variables(context, earlier);
    subject_.recorded_variables = index.variables.find(context.artifact, function);
  }
  hold_to_promises(context, index.kernels);
  rule_on_findings(context, settings);
}

void Examination::rule_on_findings(const ArtifactContext& context, const Settings& settings) {
  const Function& function = subject_.function;
  const Build build{context.provenance, context.artifact.arch, function.debug.mode};
  const std::set<const Instruction*> were_right =
      effects_seen_right(promises_, context.artifact, function);
  const auto was_right = [&](const Instruction* one) { return were_right.contains(one); };
  // Only a search that finds nothing goes through every origin, and then the check fails anyway.
  SearchBudget failed_searches;
  bool may_search = true;
  for (Finding& finding : judge(subject_)) {
    Excuse excuse = may_search ? settings.limitations.excuse(build, subject_, finding) : Excuse();
    if (may_search && excuse.waiver == nullptr && finding.rule->severity == Severity::kError &&
        !failed_searches.spend(finding.origins.size() + finding.instead.size())) {
      may_search = false;
      omissions_.push_back({Gap::kSearchCutShort, "limitations for some findings",
                            "a large function has so many errors that the search was stopped"});
    }
    if (settings.classifies) excuse.near = nullptr;
    if (excuse.waiver != nullptr && finding.promise.empty() &&
        std::ranges::any_of(finding.instructions, was_right)) {
      finding.message +=
          fmt::format("; the limitation {} is no excuse, as the snapshot saw this effect right",
                      excuse.waiver->id);
      excuse = {};
    }
    if (excuse.waiver != nullptr && finding.discrepancy != nullptr &&
        finding.discrepancy->was_right) {
      finding.message += fmt::format(
          "; the limitation {} is no excuse, as the trace was recorded from the same code",
          excuse.waiver->id);
      excuse = {};
    }
    Shape shape = settings.classifies ? classify(subject_, finding) : Shape();
    rulings_.push_back({std::move(finding), excuse, std::move(shape)});
  }
}

bool Examination::is_due(const ArtifactContext& context, const Function& function) {
  if (function.is_kernel || function.debug.mode != Mode::kNone ||
      context.artifact.mode == Mode::kNone)
    return true;
  const Function* earlier = context.stages.earlier(context.artifact, function);
  return earlier != nullptr && earlier->debug.mode != Mode::kNone;
}

void Examination::compare(const ArtifactContext& context, SourceFinder& sources) {
  const Function& function = subject_.function;
  if (subject_.earlier == nullptr || subject_.earlier->debug.mode == Mode::kNone) {
    const Producer producer{is_python_symbol(function.symbol), context.may_hide_inlining};
    subject_.sources = &review_.emplace(review_sources(function, producer, sources));
    return;
  }
  const Function& earlier = *subject_.earlier;
  earlier_with_callees_ = context.stages.with_inlined_callees(earlier, function, scratch_);
  if (earlier_with_callees_) subject_.earlier = &*earlier_with_callees_;
  subject_.legal_chains = &legal_chains_.emplace(*subject_.earlier, function);
  subject_.lineage = &lineage_.emplace(function, *subject_.earlier, ptx_between(context, function),
                                       [&](const Function& /*caller*/, std::string_view symbol) {
                                         return context.stages.callee(earlier, symbol);
                                       });
}

void Examination::gather_variables(const ArtifactContext& context, const Function* earlier) {
  const Function& function = subject_.function;
  const Unit* unit = function.debug.unit.get();
  if (unit == nullptr) return;
  if (!context.describes_variables && (earlier == nullptr || earlier->debug.variables.empty()))
    return omissions_.push_back(
        {Gap::kNoVariables, "variables", "the debug information describes none"});
  if (unit->has_locals_of_lowering()) {
    omissions_.push_back({Gap::kVariablesNotValues, "Triton's variables",
                          "they are temporaries of its lowering, and not values of the program"});
  }
  subject_.variables =
      &variables_.emplace(function, earlier, context.keepers_of_globals.contains(&function));
}

void Examination::find_pins(const ArtifactContext& context, const Function* earlier,
                            const PinIndex& pins) {
  PinIndex::Found found = pins.find(context.artifact, subject_.function);
  subject_.pins = pins_ = std::move(found.binding);
  subject_.lapsed_pin = found.lapsed;
  subject_.has_pinned_ptx = !pins_.empty() && lineage_ && lineage_->ptx() == subject_.earlier &&
                            !pins.find(context.stages.owner(*earlier), *earlier).binding.empty();
}

void Examination::hold_to_promises(const ArtifactContext& context, const KernelIndex& kernels) {
  const Function& function = subject_.function;
  promises_ = kernels.naming(function, subject_.earlier);
  // One kernel's symbol may be the source name of another, which has an entry of its own.
  if (std::ranges::count(promises_, function.symbol, &ManifestKernel::name) > 0) {
    std::erase_if(promises_, [&](const ManifestKernel* kernel) {
      return kernel->name != function.symbol && !context.stages.definitions(kernel->name).empty() &&
             canonical_symbol(kernel->name) != canonical_symbol(function.symbol);
    });
  }
  subject_.promises = promises_;
  if (function.debug.mode == Mode::kNone || promises_.empty()) return;
  with_callees_ = context.stages.with_all_callees(function, scratch_);
  subject_.outcomes = outcomes_ =
      match_manifest(*subject_.manifest, promises_, with_callees_ ? *with_callees_ : function,
                     subject_.earlier, scratch_);
}

}  // namespace plumbline
