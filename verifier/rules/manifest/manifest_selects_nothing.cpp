#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_manifest_selects_nothing(const FunctionSubject& subject, Findings& findings) {
  for (const EntryOutcome& outcome : subject.outcomes) {
    if (!outcome.selects_nothing) continue;
    findings.push_back({.message = fmt::format("the kernel has no {}", outcome.entry->selection()),
                        .promised = &outcome.entry->chains.front(),
                        .promise = outcome.entry->place});
  }
}

}  // namespace

extern constexpr Rule kManifestSelectsNothing = {
    .id = "manifest-selects-nothing",
    .severity = Severity::kError,
    .summary = "Each manifest entry selects at least one operation of the bytecode or the LLVM IR.",
    .explanation =
        "An entry whose `op` and `value` fit no operation checks nothing. Either the compiler no "
        "longer emits it, or the entry is out of date. `may_vanish` does not excuse this: it "
        "speaks of what an assembler may remove.",
    .judge_function = check_manifest_selects_nothing,
};

}  // namespace plumbline::rules
