#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_manifest_missing_chain(const FunctionSubject& subject, Findings& findings) {
  for (const EntryOutcome& outcome : subject.outcomes) {
    for (const EntryOutcome::Missing& missing : outcome.missing) {
      findings.push_back(
          {.message = fmt::format("no {} has the promised chain", outcome.entry->selection()),
           .actual = missing.nearest,
           .promised = missing.pattern,
           .promise = outcome.entry->place,
           .instead = outcome.selected->chains,
           .selected = outcome.selected->instructions,
           .origins = missing.promised});
    }
  }
}

}  // namespace

extern constexpr Rule kManifestMissingChain = {
    .id = "manifest-missing-chain",
    .severity = Severity::kError,
    .summary = "Each chain of a manifest entry occurs among the sites that the entry selects.",
    .explanation =
        "This holds at every stage that can carry the entry. The finding shows the promised chain "
        "and the nearest that is there. If the compiler is right, update the manifest; if an "
        "optimiser may rightly remove the code, set `may_vanish`, which makes its absence from PTX "
        "or a "
        "cubin a matter of coverage.",
    .judge_function = check_manifest_missing_chain,
};

}  // namespace plumbline::rules
