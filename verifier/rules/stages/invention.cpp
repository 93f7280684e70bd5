#include "rules/stages/invention.h"

#include <algorithm>
#include <unordered_map>

#include "model/compare.h"

namespace plumbline {
namespace {

struct Judgement {
  Invention sort = Invention::kNone;
  const Chain* nearest = nullptr;
};

/// Why a chain is none of `legal`.
Judgement classify(const Baseline& baseline, const Chain& chain, const Baseline::Chains& legal) {
  for (const Frame* frame : frames_of(&chain)) {
    if (!baseline.names_file(*frame->file)) return {Invention::kFile};
  }
  const auto whole = std::ranges::find_if(
      legal, [&](const Chain* candidate) { return omits_frames_of(&chain, candidate); });
  if (whole != legal.end()) return {Invention::kDroppedFrames, *whole};
  return {Invention::kLine, nearest_chain(chain, legal)};
}

Judgement judge_site(const FunctionSubject& subject, const Chain& chain) {
  const Baseline& baseline = *subject.baseline;
  if (baseline.allows(chain)) return {};
  return classify(baseline, chain, baseline.legal_chains());
}

Judgement judge_scope(const Baseline& baseline, const InlinedScope& scope) {
  if (!baseline.chains_called_from(*scope.call_path).empty()) return {};
  Baseline::Chains call_paths;
  for (const Chain* chain : baseline.legal_chains()) {
    if (chain->caller != nullptr) call_paths.push_back(chain->caller);
  }
  return classify(baseline, *scope.call_path, call_paths);
}

}  // namespace

void report_inventions(const FunctionSubject& subject, Invention sort, std::string_view message,
                       Findings& findings) {
  if (subject.baseline == nullptr) return;
  const auto finding = [&](const Chain& actual, const Judgement& judgement) -> Finding& {
    findings.push_back({.message = std::string(message),
                        .actual = actual,
                        .expected = judgement.nearest,
                        .origins = subject.baseline->earlier().sites});
    return findings.back();
  };
  std::unordered_map<const Chain*, Judgement> judged;
  for (const Site& site : subject.function.sites) {
    if (!site.has_line()) continue;
    const auto [known, is_new] = judged.try_emplace(site.chain);
    if (is_new) known->second = judge_site(subject, *site.chain);
    if (known->second.sort == sort) finding(*site.chain, known->second).sites = {&site};
  }
  for (const InlinedScope& scope : subject.function.scopes) {
    const Judgement judgement = judge_scope(*subject.baseline, scope);
    if (judgement.sort == sort) finding(*scope.call_path, judgement).scope = &scope;
  }
}

}  // namespace plumbline
