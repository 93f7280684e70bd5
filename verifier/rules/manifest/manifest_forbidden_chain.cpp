#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_manifest_forbidden_chain(const FunctionSubject& subject, Findings& findings) {
  for (const EntryOutcome& outcome : subject.outcomes) {
    for (const InstructionChain& forbidden : outcome.forbidden) {
      findings.push_back(
          {.message = fmt::format("this chain is forbidden to each {}", outcome.entry->selection()),
           .actual = forbidden.chain,
           .promise = outcome.entry->place,
           .instructions = {forbidden.instruction}});
    }
  }
}

}  // namespace

extern constexpr Rule kManifestForbiddenChain = {
    .id = "manifest-forbidden-chain",
    .severity = Severity::kError,
    .summary = "No site has a chain that the manifest forbids.",
    .explanation =
        "A `forbid` entry selects sites as an `expect` entry does, and names chains that must not "
        "occur there: the wrong location that a fixed bug used to give, for one. In full mode a "
        "row counts only if each call that fits it gives a forbidden chain.",
    .judge_function = check_manifest_forbidden_chain,
};

}  // namespace plumbline::rules
