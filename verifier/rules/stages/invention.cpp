#include "rules/stages/invention.h"

#include <algorithm>
#include <unordered_map>

#include "model/compare.h"
#include "rules/stages/nearest.h"
#include "support/search_budget.h"

namespace plumbline {
namespace {

struct Judgement {
  Invention sort = Invention::kNone;
  const Chain* nearest = nullptr;
};

class Classifier {
 public:
  explicit Classifier(const Baseline& baseline) : baseline_(baseline) {}

  Judgement judge(const Chain& chain) {
    return baseline_.allows(chain) ? Judgement() : classify(chain, baseline_.legal_chains());
  }

  Judgement judge(const InlinedScope& scope) {
    if (!baseline_.chains_called_from(*scope.call_path, 1).empty()) return {};
    if (!call_paths_) {
      call_paths_.emplace();
      for (const Chain* chain : baseline_.legal_chains()) {
        if (chain->caller != nullptr) call_paths_->push_back(chain->caller);
      }
    }
    return classify(*scope.call_path, *call_paths_);
  }

 private:
  /// Why a chain is none of `legal`.
  Judgement classify(const Chain& chain, const Baseline::Chains& legal) {
    for (const Frame* frame : frames_of(&chain)) {
      if (!baseline_.names_file(*frame->file)) return {Invention::kFile};
    }
    // Each caller's part is legal, so some chain that it is a part of starts where it does.
    const bool may_search = budget_.spend(legal.size()) || chain.frame.line == 0;
    const Baseline::Chains starting =
        may_search ? Baseline::Chains() : baseline_.chains_from(chain.frame);
    for (const Chain* whole : may_search ? legal : starting) {
      if (omits_frames_of(&chain, whole)) return {Invention::kDroppedFrames, whole};
    }
    return {Invention::kLine, may_search ? nearest_chain(chain, legal) : nullptr};
  }

  const Baseline& baseline_;
  std::optional<Baseline::Chains> call_paths_;
  SearchBudget budget_;
};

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
  Classifier classifier(*subject.baseline);
  std::unordered_map<const Chain*, Judgement> judged;
  for (const Site& site : subject.function.sites) {
    if (!site.has_line()) continue;
    const auto [known, is_new] = judged.try_emplace(site.chain);
    if (is_new) known->second = classifier.judge(*site.chain);
    if (known->second.sort == sort) finding(*site.chain, known->second).sites = {&site};
  }
  for (const InlinedScope& scope : subject.function.scopes) {
    const Judgement judgement = classifier.judge(scope);
    if (judgement.sort == sort) finding(*scope.call_path, judgement).scope = &scope;
  }
}

}  // namespace plumbline
