#include <algorithm>

#include "model/site_index.h"
#include "rules/rule.h"
#include "rules/stages/nearest.h"
#include "support/search_budget.h"

namespace plumbline::rules {
namespace {

void check_assembly_misplaced(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (subject.baseline == nullptr || subject.baseline->earlier().stage != Stage::kLlvmIr) return;
  const std::span<const Site> origins = subject.baseline->sources_of_assembly();
  if (std::ranges::any_of(origins, [](const Site& origin) {
        return origin.is_inline_assembly && !origin.has_line();
      }))
    return;
  const SiteIndex index(origins, function.has_bare_rows);
  SearchBudget budget;
  for (const Site& site : function.sites) {
    // Writes and traps are a matter for effect-misplaced.
    if (!site.is_inline_assembly || !site.has_line() || site.effect() != SiteKind::kOther) continue;
    const auto is_alike = [&](const Site& origin) {
      return !origin.is_inline_assembly || site.kind == SiteKind::kOther ||
             origin.kind != SiteKind::kOther;
    };
    if (index.has(*site.chain, is_alike)) continue;
    std::vector<Site> alike;
    if (budget.spend(origins.size()))
      std::ranges::copy_if(origins, std::back_inserter(alike), is_alike);
    findings.push_back({.message = "inline assembly does not have the chain of any in the LLVM IR",
                        .actual = *site.chain,
                        .expected = nearest_chain(*site.chain, alike),
                        .sites = {&site},
                        .origins = origins});
  }
}

}  // namespace

extern constexpr Rule kAssemblyMisplaced = {
    .id = "assembly-misplaced",
    .severity = Severity::kError,
    .summary = "Inline assembly in PTX has the chain of inline assembly in the LLVM IR.",
    .explanation =
        "Recent LLVM gives the k-th line of an assembly string the location's line plus k. Where "
        "that is a line of other code, nothing is invented, and only this rule can tell. Triton "
        "writes its loads as assembly, so a profile then blames the next statement for the wait. "
        "Start the string with the instruction that matters, and keep it on one line. A call of a "
        "function that no file defines may hold assembly too.",
    .judge_function = check_assembly_misplaced,
};

}  // namespace plumbline::rules
