#include "rules/stages/naming.h"

#include <algorithm>
#include <utility>

#include "model/compare.h"

namespace plumbline {

bool is_same_function(const LegalChains& legal_chains, const Subprogram* claimed,
                      const Subprogram& truth) {
  if (claimed == nullptr) return false;
  if (claimed->file != nullptr && truth.file != nullptr && !same_definition(*claimed, truth))
    return false;
  if (legal_chains.is_same_name(claimed, &truth)) return true;
  const Subprogram* named = legal_chains.definition_of(claimed->linkage_name);
  return named != nullptr && same_definition(*named, truth);
}

Naming judge_names(const LegalChains& legal_chains, const Chain& claimed,
                   LegalChains::Chains candidates) {
  Naming naming{std::move(candidates)};
  // Each candidate's frame at the depth in hand, and whether it has had the same names so far.
  std::vector<std::pair<const Chain*, bool>> rivals;
  for (const Chain* candidate : naming.candidates) rivals.emplace_back(candidate, true);
  size_t index = 0;
  for (const Frame* frame : frames_of(&claimed)) {
    const bool is_right = std::ranges::any_of(rivals, [&](const auto& rival) {
      return is_same_function(legal_chains, frame->subprogram, *rival.first->frame.subprogram);
    });
    if (!is_right) naming.wrong_frames.push_back(index);
    for (auto& [rest, agrees] : rivals) {
      agrees = agrees &&
               (!is_right || legal_chains.is_same_name(frame->subprogram, rest->frame.subprogram));
      rest = rest->caller;
    }
    ++index;
  }
  naming.is_one_call = std::ranges::any_of(rivals, [](const auto& rival) { return rival.second; });
  return naming;
}

Naming judge_names(const LegalChains& legal_chains, const Chain& claimed) {
  Naming naming = judge_names(legal_chains, claimed, legal_chains.namesakes_of(claimed));
  if (naming.is_one_call && naming.wrong_frames.empty()) return naming;
  const bool is_scope = claimed.frame.file == nullptr;
  return judge_names(legal_chains, claimed,
                     is_scope ? legal_chains.chains_called_from(*claimed.caller)
                              : legal_chains.chains_at(claimed));
}

Chain chain_of(const Scope& scope) {
  return {{.subprogram = scope.callee}, scope.call_path};
}

}  // namespace plumbline
