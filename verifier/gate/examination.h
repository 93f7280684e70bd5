#pragma once

#include <optional>
#include <vector>

#include "gate/inputs.h"
#include "gate/ruling.h"
#include "gate/stages.h"
#include "manifest/pinned_code.h"
#include "report/report.h"
#include "source/source_finder.h"

namespace plumbline {

/// What is known of an artifact that this run made.
struct Assembled {
  /// What tileiras handed to ptxas. Null if that could not be had.
  const Artifact* ptx = nullptr;
};

/// Finds what a manifest says of a function.
struct ManifestIndex {
  /// `manifest` may be null.
  explicit ManifestIndex(const Manifest* manifest)
      : kernels(manifest), pins(manifest), variables(manifest) {}

  KernelIndex kernels;
  PinIndex pins;
  RecordedIndex variables;
};

/// What the functions of one artifact are judged with.
struct ArtifactContext {
  const Artifact& artifact;
  const Stages& stages;
  std::optional<Mode> asked_mode;
  Provenance provenance;
  std::vector<const Function*> functions;
  /// As in Producer.
  bool may_hide_inlining = false;
  /// Set if this run made the artifact.
  std::optional<Assembled> assembled;
  bool describes_variables = false;
  /// The functions that the globals are judged with: the first of each unit of the stage before.
  std::set<const Function*> keepers_of_globals;
};

/// One function before the rules, with all that it is compared with. Making one changes nothing
/// that is shared, so threads may make many at once.
class Examination {
 public:
  Examination(const ArtifactContext& context, const Function& function, const Settings& settings,
              const ManifestIndex& index, SourceFinder& sources);
  Examination(const Examination&) = delete;
  Examination& operator=(const Examination&) = delete;

  /// False for a routine that a tool added, which has nothing to judge.
  static bool is_due(const ArtifactContext& context, const Function& function);

  const FunctionSubject& subject() const { return subject_; }
  const std::vector<Ruling>& rulings() const { return rulings_; }
  const Omissions& omissions() const { return omissions_; }

 private:
  void compare(const ArtifactContext& context, SourceFinder& sources);
  void find_pins(const ArtifactContext& context, const Function* earlier, const PinIndex& pins);
  void gather_variables(const ArtifactContext& context, const Function* earlier);
  void rule_on_findings(const ArtifactContext& context, const Settings& settings);
  void hold_to_promises(const ArtifactContext& context, const KernelIndex& kernels);

  FunctionSubject subject_;
  std::vector<Ruling> rulings_;
  Omissions omissions_;
  // What those point into.
  LocationPool scratch_;
  std::optional<Function> earlier_with_callees_;
  std::optional<Function> with_callees_;
  std::optional<LegalChains> legal_chains_;
  std::optional<Lineage> lineage_;
  std::vector<const PinnedCode*> pins_;
  std::optional<SourceReview> review_;
  std::optional<JudgedVariables> variables_;
  std::vector<const ManifestKernel*> promises_;
  std::vector<EntryOutcome> outcomes_;
};

}  // namespace plumbline
