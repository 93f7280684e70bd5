#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_manifest_unexpected_chain(const FunctionSubject& subject, Findings& findings) {
  for (const EntryOutcome& outcome : subject.outcomes) {
    for (const EntryOutcome::Unexpected& unexpected : outcome.unexpected) {
      findings.push_back(
          {.message = fmt::format("the exact entry for each {} does not list this chain",
                                  outcome.entry->selection()),
           .actual = unexpected.chain,
           .promised = unexpected.nearest,
           .is_promise_nearest = true,
           .promise = outcome.entry->place,
           .instructions = {unexpected.instruction},
           .origins = outcome.allowed});
    }
  }
}

}  // namespace

extern constexpr Rule kManifestUnexpectedChain = {
    .id = "manifest-unexpected-chain",
    .severity = Severity::kError,
    .summary =
        "With `exact`, the sites that a manifest entry selects have no other chain than the "
        "entry's.",
    .explanation =
        "A cubin tells only writes and traps apart, so there a write may have the chain of any "
        "store, atomic or print that the manifest lists, or of one in the bytecode that the entry "
        "does not select. An entry that selects every site also allows a cubin the prologue and "
        "the caller's part of each chain.",
    .judge_function = check_manifest_unexpected_chain,
};

}  // namespace plumbline::rules
