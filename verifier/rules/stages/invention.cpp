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
  explicit Classifier(const LegalChains& legal_chains) : legal_chains_(legal_chains) {}

  Judgement judge(const Chain& chain) {
    return legal_chains_.allows(chain) ? Judgement() : classify(chain, legal_chains_.all());
  }

  Judgement judge(const Scope& scope) {
    if (!legal_chains_.chains_called_from(*scope.call_path, 1).empty()) return {};
    if (!call_paths_) {
      call_paths_.emplace();
      for (const Chain* chain : legal_chains_.all()) {
        if (chain->caller != nullptr) call_paths_->push_back(chain->caller);
      }
    }
    return classify(*scope.call_path, *call_paths_);
  }

 private:
  /// Why a chain is none of `legal`.
  Judgement classify(const Chain& chain, const LegalChains::Chains& legal) {
    for (const Frame* frame : frames_of(&chain)) {
      if (!legal_chains_.names_file(*frame->file)) return {Invention::kFile};
    }
    // Each caller's part is legal, so some chain that it is a part of starts where it does.
    const bool may_search = budget_.spend(legal.size()) || chain.frame.line == 0;
    const LegalChains::Chains starting =
        may_search ? LegalChains::Chains() : legal_chains_.chains_from(chain.frame);
    for (const Chain* whole : may_search ? legal : starting) {
      if (omits_frames_of(&chain, whole)) return {Invention::kDroppedFrames, whole};
    }
    return {Invention::kLine, may_search ? nearest_chain(chain, legal) : nullptr};
  }

  const LegalChains& legal_chains_;
  std::optional<LegalChains::Chains> call_paths_;
  SearchBudget budget_;
};

}  // namespace

void report_inventions(const FunctionSubject& subject, Invention sort, std::string_view message,
                       Findings& findings) {
  const auto finding = [&](const Chain& actual, const Judgement& judgement) -> Finding& {
    findings.push_back({.message = std::string(message),
                        .actual = actual,
                        .nearest = judgement.nearest,
                        .origins = subject.legal_chains->earlier().instructions});
    return findings.back();
  };
  Classifier classifier(*subject.legal_chains);
  std::unordered_map<const Chain*, Judgement> judged;
  for (const Instruction& instruction : subject.function.instructions) {
    if (!instruction.has_line()) continue;
    const auto [known, is_new] = judged.try_emplace(instruction.chain);
    if (is_new) known->second = classifier.judge(*instruction.chain);
    if (known->second.sort == sort)
      finding(*instruction.chain, known->second).instructions = {&instruction};
  }
  for (const Scope& scope : subject.function.debug.inlined_calls()) {
    const Judgement judgement = classifier.judge(scope);
    if (judgement.sort == sort) finding(*scope.call_path, judgement).scope = &scope;
  }
}

}  // namespace plumbline
