#include "model/compare.h"
#include "rules/rule.h"
#include "rules/stages/naming.h"

namespace plumbline::rules {
namespace {

constexpr std::string_view kMixedCalls = "the frames belong to different calls";

bool mixes_calls(const Naming& naming) {
  return !naming.candidates.empty() && !naming.is_one_call;
}

void check_calls_in_chains(const FunctionSubject& subject, Findings& findings) {
  const LegalChains& legal_chains = *subject.legal_chains;
  for (const auto& [chain, instructions] : instructions_by_chain(subject.function)) {
    const Naming naming = judge_names(legal_chains, *chain);
    if (mixes_calls(naming)) {
      findings.push_back({.message = std::string(kMixedCalls),
                          .actual = *chain,
                          .instructions = instructions,
                          .origins = legal_chains.earlier().instructions});
      continue;
    }
    if (naming.candidates.empty() || chain->caller == nullptr) continue;
    for (const Instruction* instruction : instructions) {
      const Instruction* operation = subject.lineage->mapped_operation(*instruction);
      if (operation == nullptr || operation->chain == nullptr ||
          !same_position(chain->frame, operation->chain->frame) ||
          same_positions(chain, operation->chain)) {
        continue;
      }
      findings.push_back({.message = "the code is charged to another call than its operation's",
                          .actual = *chain,
                          .nearest = operation->chain,
                          .instructions = {instruction},
                          .origins = {operation, 1}});
    }
  }
}

void check_calls_of_scopes(const FunctionSubject& subject, Findings& findings) {
  const LegalChains& legal_chains = *subject.legal_chains;
  for (const Scope& scope : subject.function.debug.inlined_calls()) {
    if (!mixes_calls(judge_names(legal_chains, chain_of(scope)))) continue;
    findings.push_back({.message = std::string(kMixedCalls),
                        .actual = *scope.call_path,
                        .scope = &scope,
                        .origins = legal_chains.earlier().instructions});
  }
}

void check_wrong_call_site(const FunctionSubject& subject, Findings& findings) {
  (subject.function.debug.has_bare_rows ? check_calls_of_scopes : check_calls_in_chains)(subject,
                                                                                         findings);
}

}  // namespace

extern constexpr Rule kWrongCallSite = {
    .id = "wrong-call-site",
    .severity = Severity::kError,
    .summary = "Inlined code stays with the call that it came from.",
    .explanation =
        "The functions are right, but the code is charged to another call of one of them. That "
        "shows in two ways: no one earlier chain has these linkage names together; or, in "
        "line mode with the operation map of tileiras 13.4 and later, an inlined instruction has "
        "its operation's innermost line and other callers.",
    .needs = Need::kEarlierStage,
    .harm = Harm::kOtherCall,
    .may_hide_in_ptx = true,
    .judge_function = check_wrong_call_site,
};

}  // namespace plumbline::rules
