#include <fmt/core.h>

#include "rules/rule.h"
#include "rules/stages/naming.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

std::string wrong_name_message(const Subprogram* claimed, const Subprogram& truth) {
  if (claimed != nullptr && claimed->name == truth.name &&
      claimed->linkage_name != truth.linkage_name) {
    return fmt::format(R"(a frame of {} has the linkage name "{}", not "{}")", describe(truth),
                       claimed->linkage_name, truth.linkage_name);
  }
  return fmt::format("a frame of {} is named {}", describe(truth),
                     claimed != nullptr ? describe(*claimed) : "nothing");
}

void check_names_in_chains(const FunctionSubject& subject, Findings& findings) {
  const LegalChains& legal_chains = *subject.legal_chains;
  for (const auto& [chain, instructions] : instructions_by_chain(subject.function)) {
    const auto [candidates, wrong, is_one_call] = judge_names(legal_chains, *chain);
    if (candidates.empty() || wrong.empty()) continue;
    // The outermost wrong name is told, since a limitation may explain the innermost.
    findings.push_back(
        {.message = wrong_name_message(frames_of(chain)[wrong.back()]->subprogram,
                                       *frames_of(candidates.front())[wrong.back()]->subprogram),
         .actual = *chain,
         .nearest = candidates.front(),
         .instructions = instructions,
         .origins = legal_chains.legal_instructions()});
  }
}

void check_names_of_scopes(const FunctionSubject& subject, Findings& findings) {
  const LegalChains& legal_chains = *subject.legal_chains;
  const Subprogram* own = legal_chains.earlier().debug.subprogram;
  if (own != nullptr && !is_same_function(legal_chains, subject.function.debug.subprogram, *own)) {
    findings.push_back({.message = wrong_name_message(subject.function.debug.subprogram, *own)});
  }
  for (const Scope& scope : subject.function.debug.inlined_calls()) {
    const auto [candidates, wrong, is_one_call] = judge_names(legal_chains, chain_of(scope));
    // The callers' names are those of other scopes, and are judged there.
    if (candidates.empty() || !contains(wrong, 0U)) continue;
    findings.push_back(
        {.message = wrong_name_message(scope.callee, *candidates.front()->frame.subprogram),
         .actual = *scope.call_path,
         .scope = &scope,
         .origins = legal_chains.legal_instructions()});
  }
}

void check_wrong_name(const FunctionSubject& subject, Findings& findings) {
  (subject.function.debug.has_bare_rows ? check_names_of_scopes : check_names_in_chains)(subject,
                                                                                         findings);
}

}  // namespace

extern constexpr Rule kWrongName = {
    .id = "wrong-name",
    .severity = Severity::kError,
    .summary = "Each frame names the function that the earlier stage has there.",
    .explanation =
        "The lines are right, but a backtrace or a profile shows another function. A function is "
        "its source name, file and definition line; line-mode PTX and cubins have only linkage "
        "names, "
        "which are looked up in the earlier stage. Another call of the same function is a matter "
        "for "
        "wrong-call-site.",
    .needs = Need::kEarlierStage,
    .harm = Harm::kOtherName,
    .judge_function = check_wrong_name,
};

}  // namespace plumbline::rules
