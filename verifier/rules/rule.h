#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "links/lineage.h"
#include "manifest/match.h"
#include "manifest/recorded_variables.h"
#include "model/artifact.h"
#include "rules/discrepancy.h"
#include "rules/gap.h"
#include "rules/judged_variables.h"
#include "rules/legal_chains.h"
#include "source/review.h"

namespace plumbline {

/// One artifact, as a whole.
struct ArtifactSubject {
  const Artifact& artifact;
  /// The functions that `--kernel` leaves in.
  std::span<const Function* const> functions;
  std::optional<Mode> asked_mode;
  /// Every artifact of the check, earlier stages first.
  std::span<const Artifact* const> given;
  const Manifest* manifest = nullptr;
  /// Where a rule tells what it passes over.
  Omissions* omissions = nullptr;
};

/// One function, and all that it is compared with.
struct FunctionSubject {
  const Artifact& artifact;
  const Function& function;
  /// The same function at the stage before, if that was given, with the callees that were inlined.
  const Function* earlier = nullptr;
  /// What `earlier` allows. Null unless both have debug information.
  const LegalChains* legal_chains = nullptr;
  /// Where its instructions came from. Set if `legal_chains` is.
  const Lineage* lineage = nullptr;
  /// This run made it from `earlier`.
  bool is_assembled = false;
  const Manifest* manifest = nullptr;
  /// What a snapshot saw of just this code, and of the PTX that it is linked to.
  std::span<const PinnedCode* const> pins;
  bool has_pinned_ptx = false;
  /// What it saw of other code of this name and stage, if none fits.
  const PinnedCode* lapsed_pin = nullptr;
  /// The manifest's kernels that name the function, and how their entries fare.
  std::span<const ManifestKernel* const> promises;
  std::span<const EntryOutcome> outcomes;
  /// A stage that was given and has no kernel of this symbol.
  std::optional<Stage> absent_from;
  std::optional<Mode> asked_mode;
  /// Null where the earlier stage answers for the lines.
  const SourceReview* sources = nullptr;
  SourceFinder* source_finder = nullptr;
  /// Null outside full mode, and where no stage describes any.
  const JudgedVariables* variables = nullptr;
  /// What a snapshot saw of them.
  RecordedIndex::Found recorded_variables;
  /// Null unless `step` has stopped in it.
  const std::vector<Discrepancy>* discrepancies = nullptr;
  /// No rule applies but those on the run.
  bool is_only_run = false;
  /// Where a rule tells what it passes over.
  Omissions* omissions = nullptr;

  bool has(Need need) const;
};

/// The whole check, once all else is judged.
struct RunSubject {
  /// What the manifest expects, and this check could have found, but did not.
  std::span<const ExpectedFinding* const> not_found;
};

struct Rule;

struct Finding {
  /// Without the chains, which stand below.
  std::string message;
  const Function* function = nullptr;
  /// What the artifact has.
  std::optional<Chain> actual;
  /// The chain that looks most like `actual`, of those that would have been right.
  const Chain* nearest = nullptr;
  /// What the code came from, if a link is exact. Its chain is the true one.
  const Instruction* origin = nullptr;
  const ChainPattern* promised = nullptr;
  /// `promised` is only the nearest of what the manifest allows.
  bool is_promise_nearest = false;
  /// The place in the manifest of what was promised.
  std::string_view promise;

  /// What is at fault: some instructions, or an inlined scope, whose call path is then `actual`.
  /// With neither, the fault is that something is absent.
  std::vector<const Instruction*> instructions;
  const Scope* scope = nullptr;
  /// The parts of those that are at fault, if it is not all.
  std::vector<Range> parts;
  /// Set if the finding is about this link.
  const Link* link = nullptr;
  /// For an absent chain, the chains that are there instead.
  std::span<const InstructionChain> instead;
  /// For an absent chain, all the instructions that have the chains in `instead`.
  std::span<const Instruction* const> selected;
  /// The operations that the code could rightly have come from.
  std::span<const Instruction> origins;
  /// Keeps them, if the subject does not.
  std::shared_ptr<const std::vector<Instruction>> own_origins;
  /// The file, if the finding is about every row that names it.
  const SourcePath* file = nullptr;
  /// The variable that it is about; of two that clash, the second.
  const Variable* variable = nullptr;
  /// Set if the finding is that this one of the earlier stage is gone, or has changed.
  const Variable* earlier_variable = nullptr;
  /// The part of the variable that is at fault, where it is one of these.
  const Location* location = nullptr;
  const DebugType* type = nullptr;
  const Member* member = nullptr;
  /// Set if a run has shown it.
  const Discrepancy* discrepancy = nullptr;
  /// What differs is the code that `location` covers, or without one the variable's scope.
  bool is_about_range = false;
  /// `actual` then starts at the frame that is at fault.
  bool is_against_source = false;
  const Rule* rule = nullptr;

  /// The variable, of either stage. Null if the finding is about none.
  const Variable* any_variable() const { return variable != nullptr ? variable : earlier_variable; }
  bool is_absence() const { return instructions.empty() && scope == nullptr; }
};

using Findings = std::vector<Finding>;

/// What a rule's finding says of the locations, before any two chains are compared.
enum class Harm : uint8_t {
  kOther,
  kNoLines,
  /// The lines are all in a file that a tool made up.
  kAllLinesFalse,
  kAllCallersLost,
  kUnlocated,
  kFalseFile,
  kFalseLine,
  /// The outermost frame is of another function.
  kForeignChain,
  /// The code is given to another call of the right function.
  kOtherCall,
  kOtherName,
  kOtherLinkageName,
  kSymbolAsName,
  kOtherDefinitionLine,
};

struct Rule {
  /// Stable.
  std::string_view id;
  Severity severity = Severity::kError;
  /// What must hold, in a sentence.
  std::string_view summary;
  /// Why it matters, what does not count, and what to do.
  std::string_view explanation;
  /// Without it `judge_function` does not run, and the gate reports a gap unless another stage
  /// answers for it.
  Need needs = Need::kNothing;
  /// The rule's findings say that code has the wrong file, line or callers, so that wrong-location
  /// need not.
  bool is_about_positions = false;
  /// It is silent on code that such a finding is about.
  bool comes_second = false;
  Harm harm = Harm::kOther;
  /// Rules that one mistake trips together have one family, and stand for each other in a cause.
  std::string_view family;
  /// Its fault may be in the PTX and still show only in the cubin, so it blames no tool by itself.
  bool may_hide_in_ptx = false;
  /// At least one is set.
  void (*judge_artifact)(const ArtifactSubject&, Findings&) = nullptr;
  void (*judge_function)(const FunctionSubject&, Findings&) = nullptr;
  void (*judge_run)(const RunSubject&, Findings&) = nullptr;
};

/// Causes come before their consequences, which is the order of a report.
std::span<const Rule* const> all_rules();
const Rule* find_rule(std::string_view id);
/// For an id from a report. One of a later release gets a rule with no traits.
const Rule& rule_named(std::string_view id);
bool is_from_run(std::string_view rule);
/// The ids of those that such a gap keeps from running.
std::vector<std::string_view> rules_stopped_by(const GapKind& kind);

Findings judge(const ArtifactSubject& subject);
Findings judge(const FunctionSubject& subject);
Findings judge(const RunSubject& subject);

/// For a rule that objects to one kind of irregularity.
template <Irregularity::Kind Kind>
void report_irregularities(const ArtifactSubject& subject, Findings& findings) {
  for (const Irregularity& irregularity : subject.artifact.irregularities) {
    if (irregularity.kind == Kind) findings.push_back({.message = irregularity.detail});
  }
}

/// For a rule that objects to one kind of fault against the source.
template <SourceFault::Kind Kind>
void report_source_faults(const FunctionSubject& subject, Findings& findings) {
  for (const SourceFault& fault : subject.sources->faults) {
    if (fault.kind != Kind) continue;
    findings.push_back({.message = fault.detail,
                        .actual = fault.chain,
                        .instructions = fault.instructions,
                        .scope = fault.scope,
                        .is_against_source = true});
  }
}

/// For a rule that objects to one kind of discrepancy.
template <Discrepancy::Kind Kind>
void report_discrepancies(const FunctionSubject& subject, Findings& findings) {
  for (const Discrepancy& seen : *subject.discrepancies) {
    if (seen.kind != Kind) continue;
    findings.push_back({.message = seen.message,
                        .actual = *seen.chain,
                        .variable = seen.variable,
                        .location = seen.location,
                        .discrepancy = &seen});
  }
}

}  // namespace plumbline
