#include "gate/examination.h"

#include <algorithm>

#include "manifest/builds.h"
#include "readers/source_name.h"
#include "support/error.h"

namespace plumbline {

Examination::Examination(const Docket& docket, const Function& function, const Settings& settings,
                         const KernelIndex& kernels, SourceFinder& sources)
    : subject_{.artifact = docket.artifact,
               .function = function,
               .earlier = docket.stages.earlier(docket.artifact, function),
               .manifest = settings.manifest_if_any(),
               .absent_from = docket.stages.stage_without(docket.artifact, function),
               .asked_mode = docket.asked_mode} {
  if (function.mode != Mode::kNone) compare(docket, sources);
  hold_to_promises(docket, kernels);
  const Build build{docket.fingerprint, docket.artifact.arch, function.mode};
  const std::set<const Site*> were_right = effects_seen_right(promises_, docket.artifact, function);
  for (Finding& finding : judge(subject_)) {
    const Limitation* waiver = settings.limitations.waiver(build, subject_, finding);
    if (waiver != nullptr && finding.promise.empty() &&
        std::ranges::any_of(finding.sites,
                            [&](const Site* site) { return were_right.contains(site); })) {
      finding.message += fmt::format(
          "; the limitation {} is no excuse, as the snapshot saw this effect right", waiver->id);
      waiver = nullptr;
    }
    Shape shape = settings.classifies ? classify(subject_, finding) : Shape();
    rulings_.push_back({std::move(finding), waiver, std::move(shape)});
  }
}

bool Examination::is_due(const Docket& docket, const Function& function) {
  if (function.is_kernel || function.mode != Mode::kNone || docket.artifact.mode == Mode::kNone)
    return true;
  const Function* earlier = docket.stages.earlier(docket.artifact, function);
  return earlier != nullptr && earlier->mode != Mode::kNone;
}

void Examination::compare(const Docket& docket, SourceFinder& sources) {
  const Function& function = subject_.function;
  if (subject_.earlier == nullptr || subject_.earlier->mode == Mode::kNone) {
    const Producer producer{is_python_symbol(function.symbol), docket.may_hide_inlining};
    subject_.sources = &review_.emplace(review_sources(function, producer, sources));
    return;
  }
  earlier_with_callees_ = docket.stages.with_inlined_callees(*subject_.earlier, function, scratch_);
  if (earlier_with_callees_) subject_.earlier = &*earlier_with_callees_;
  subject_.baseline = &baseline_.emplace(*subject_.earlier, function);
}

void Examination::hold_to_promises(const Docket& docket, const KernelIndex& kernels) {
  const Function& function = subject_.function;
  subject_.promises = promises_ = kernels.naming(function, subject_.earlier);
  if (function.mode == Mode::kNone || promises_.empty()) return;
  with_callees_ = docket.stages.with_all_callees(function, scratch_);
  subject_.outcomes = outcomes_ =
      match_manifest(*subject_.manifest, promises_, with_callees_ ? *with_callees_ : function,
                     subject_.earlier, scratch_);
}

}  // namespace plumbline
