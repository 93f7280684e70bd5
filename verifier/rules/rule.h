#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/match.h"
#include "model/artifact.h"
#include "rules/baseline.h"

namespace plumbline {

enum class Severity : uint8_t { kNote, kWarning, kError };

std::string_view to_string(Severity severity);

/// One artifact, as a whole.
struct ArtifactSubject {
  const Artifact& artifact;
  /// Those that `--kernel` leaves in.
  std::span<const Function* const> functions;
  std::optional<Mode> asked_mode;
};

/// One function, and all that it is compared with.
struct FunctionSubject {
  const Artifact& artifact;
  const Function& function;
  /// The same kernel at the stage before, if that was given.
  const Function* earlier = nullptr;
  /// What `earlier` allows. Null unless both have debug information.
  const Baseline* baseline = nullptr;
  std::span<const EntryOutcome> manifest;
  /// A stage that was given and has no kernel of this symbol.
  std::optional<Stage> absent_from;
};

struct Rule;

struct Finding {
  /// Without the chains, which stand below.
  std::string message;
  const Function* function = nullptr;
  /// What the artifact has.
  std::optional<Chain> actual;
  /// The nearest that would have been right, from the earlier stage or from the manifest.
  const Chain* expected = nullptr;
  const ChainPattern* promised = nullptr;
  const ManifestEntry* entry = nullptr;

  /// What is at fault: some sites, or an inlined scope, whose call path is then `actual`. With
  /// neither, the fault is that something is absent.
  std::vector<const Site*> sites;
  const InlinedScope* scope = nullptr;
  /// For an absent chain, the chains that are there instead.
  std::span<const SiteChain> instead;
  /// The operations that the code could rightly have come from.
  std::span<const Site> origins;
  /// The file, if the finding is about every row that names it.
  const SourcePath* file = nullptr;

  const Rule* rule = nullptr;

  bool is_absence() const { return sites.empty() && scope == nullptr; }
};

using Findings = std::vector<Finding>;

struct Rule {
  /// Stable.
  std::string_view id;
  Severity severity = Severity::kError;
  /// What must hold, in a sentence.
  std::string_view summary;
  /// Why it matters, what does not count, and what to do.
  std::string_view explanation;
  /// One of the two is set.
  void (*judge_artifact)(const ArtifactSubject&, Findings&) = nullptr;
  void (*judge_function)(const FunctionSubject&, Findings&) = nullptr;
};

/// Causes come before their consequences, which is the order of a report.
std::span<const Rule* const> all_rules();
const Rule* find_rule(std::string_view id);

Findings judge(const ArtifactSubject& subject);
Findings judge(const FunctionSubject& subject);

/// For a rule that objects to one kind of irregularity.
template <Irregularity::Kind Kind>
void report_irregularities(const ArtifactSubject& subject, Findings& findings) {
  for (const Irregularity& irregularity : subject.artifact.irregularities) {
    if (irregularity.kind == Kind) findings.push_back({.message = irregularity.detail});
  }
}

}  // namespace plumbline
