#include "rules/rule.h"

#include <algorithm>
#include <array>
#include <type_traits>

namespace plumbline {
namespace rules {

extern const Rule kRepeatedSection;
extern const Rule kDebugListLength;
extern const Rule kUnknownDebugAttribute;
extern const Rule kDebugAttributeSurplus;
extern const Rule kLineOverflow;
extern const Rule kReaderDisagreement;
extern const Rule kDebugVersionFlag;
extern const Rule kDebugVersionConflict;
extern const Rule kDebugVersionMerge;
extern const Rule kNvvmVersionIncomplete;
extern const Rule kUnlistedCompileUnit;
extern const Rule kSharedSubprogram;
extern const Rule kFileNumber;
extern const Rule kDirectiveTooNew;
extern const Rule kUndefinedDebugSymbol;
extern const Rule kSharedLineTable;
extern const Rule kCallFrameMismatch;
extern const Rule kRegisterMapBroken;
extern const Rule kNoDebugInfo;
extern const Rule kWrongMode;
extern const Rule kLineModeBecameDebug;
extern const Rule kKernelMissing;
extern const Rule kStageMismatch;
extern const Rule kFunctionScope;
extern const Rule kLinkageMismatch;
extern const Rule kUnlocatedFunction;
extern const Rule kForeignChain;
extern const Rule kLinkageCollision;
extern const Rule kUnlocatedEffect;
extern const Rule kReturnPlaceholderLeft;
extern const Rule kKernelReturnsValue;
extern const Rule kParameterMismatch;
extern const Rule kDuplicateVariable;
extern const Rule kParameterLost;
extern const Rule kParameterUndescribed;
extern const Rule kTooFewParameters;
extern const Rule kSharedUndescribed;
extern const Rule kNameNotInSource;
extern const Rule kTypeLayout;
extern const Rule kMisalignedMember;
extern const Rule kWrongEncoding;
extern const Rule kTypeMismatch;
extern const Rule kSignMismatch;
extern const Rule kWrongAddressClass;
extern const Rule kMalformedLocation;
extern const Rule kMalformedLocationList;
extern const Rule kStorageMisfit;
extern const Rule kOverlappingSlots;
extern const Rule kParameterIsConstant;
extern const Rule kJumpChangesValue;
extern const Rule kVariableLost;
extern const Rule kVariableChanged;
extern const Rule kVariableWithoutLocation;
extern const Rule kStopMissed;
extern const Rule kVariableMissing;
extern const Rule kWrongValue;
extern const Rule kValueUnavailable;
extern const Rule kGeneratedFile;
extern const Rule kInventedFile;
extern const Rule kInventedLine;
extern const Rule kFrameDropped;
extern const Rule kWrongName;
extern const Rule kWrongCallSite;
extern const Rule kEffectMisplaced;
extern const Rule kAssemblyMisplaced;
extern const Rule kWrongLocation;
extern const Rule kHelpersLost;
extern const Rule kLocationsLost;
extern const Rule kPlaceholderFile;
extern const Rule kLineOutsideFile;
extern const Rule kLineWithoutCode;
extern const Rule kLineOutsideFunction;
extern const Rule kCallerOutsideFunction;
extern const Rule kWrongDefinitionLine;
extern const Rule kDefinitionOnDecorator;
extern const Rule kCodeOnDecorator;
extern const Rule kEffectOnHeading;
extern const Rule kSymbolAsName;
extern const Rule kManifestSelectsNothing;
extern const Rule kManifestMissingChain;
extern const Rule kManifestUnexpectedChain;
extern const Rule kManifestForbiddenChain;
extern const Rule kManifestMovedOperation;
extern const Rule kManifestWrongOrder;
extern const Rule kManifestWrongSignature;
extern const Rule kManifestWrongVariable;
extern const Rule kManifestUnlistedFile;
extern const Rule kExpectedFindingGone;
extern const Rule kEscapedFileName;
extern const Rule kOverlappingScopes;
extern const Rule kMergedRows;

constexpr std::array kAll = {
    &kRepeatedSection,
    &kDebugListLength,
    &kUnknownDebugAttribute,
    &kDebugAttributeSurplus,
    &kLineOverflow,
    &kReaderDisagreement,
    &kDebugVersionFlag,
    &kDebugVersionConflict,
    &kDebugVersionMerge,
    &kNvvmVersionIncomplete,
    &kUnlistedCompileUnit,
    &kSharedSubprogram,
    &kFileNumber,
    &kDirectiveTooNew,
    &kUndefinedDebugSymbol,
    &kSharedLineTable,
    &kCallFrameMismatch,
    &kRegisterMapBroken,
    &kNoDebugInfo,
    &kWrongMode,
    &kLineModeBecameDebug,
    &kKernelMissing,
    &kStageMismatch,
    &kFunctionScope,
    &kLinkageMismatch,
    &kUnlocatedFunction,
    &kForeignChain,
    &kLinkageCollision,
    &kUnlocatedEffect,
    &kReturnPlaceholderLeft,
    &kKernelReturnsValue,
    &kParameterMismatch,
    &kDuplicateVariable,
    &kParameterLost,
    &kParameterUndescribed,
    &kTooFewParameters,
    &kSharedUndescribed,
    &kNameNotInSource,
    &kTypeLayout,
    &kMisalignedMember,
    &kWrongEncoding,
    &kTypeMismatch,
    &kSignMismatch,
    &kWrongAddressClass,
    &kMalformedLocation,
    &kMalformedLocationList,
    &kStorageMisfit,
    &kOverlappingSlots,
    &kParameterIsConstant,
    &kJumpChangesValue,
    &kVariableLost,
    &kVariableChanged,
    &kVariableWithoutLocation,
    &kStopMissed,
    &kVariableMissing,
    &kWrongValue,
    &kValueUnavailable,
    &kGeneratedFile,
    &kInventedFile,
    &kInventedLine,
    &kFrameDropped,
    &kWrongName,
    &kWrongCallSite,
    &kEffectMisplaced,
    &kAssemblyMisplaced,
    &kWrongLocation,
    &kHelpersLost,
    &kLocationsLost,
    &kPlaceholderFile,
    &kLineOutsideFile,
    &kLineWithoutCode,
    &kLineOutsideFunction,
    &kCallerOutsideFunction,
    &kWrongDefinitionLine,
    &kDefinitionOnDecorator,
    &kCodeOnDecorator,
    &kEffectOnHeading,
    &kSymbolAsName,
    &kManifestSelectsNothing,
    &kManifestMissingChain,
    &kManifestUnexpectedChain,
    &kManifestForbiddenChain,
    &kManifestMovedOperation,
    &kManifestWrongOrder,
    &kManifestWrongSignature,
    &kManifestWrongVariable,
    &kManifestUnlistedFile,
    &kExpectedFindingGone,
    &kEscapedFileName,
    &kOverlappingScopes,
    &kMergedRows,
};

}  // namespace rules

namespace {

template <typename Subject>
Findings run_rules(void (*Rule::*judge)(const Subject&, Findings&), const Subject& subject) {
  Findings findings;
  for (const Rule* rule : all_rules()) {
    if (rule->*judge == nullptr) continue;
    if constexpr (std::is_same_v<Subject, FunctionSubject>) {
      if (!subject.has(rule->needs) || (subject.is_only_run && rule->needs != Need::kRun)) continue;
    }
    const size_t before = findings.size();
    (rule->*judge)(subject, findings);
    for (Finding& finding : std::span(findings).subspan(before)) finding.rule = rule;
  }
  return findings;
}

/// Null unless the finding is about what its instructions came from, and that is one location.
const Instruction* common_origin(const Lineage& lineage, const Finding& finding) {
  if (finding.origins.empty() || !finding.promise.empty()) return nullptr;
  const Instruction* first = nullptr;
  for (const Instruction* instruction : finding.instructions) {
    const Instruction* origin = lineage.origin_of(*instruction);
    if (origin == nullptr || (first != nullptr && origin->chain != first->chain)) return nullptr;
    first = origin;
  }
  return first;
}

}  // namespace

std::string_view to_string(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames = {"note", "warning", "error"};
  return kNames.at(static_cast<size_t>(severity));
}

std::span<const Rule* const> all_rules() {
  return rules::kAll;
}

const Rule* find_rule(std::string_view id) {
  const auto* found = std::ranges::find(rules::kAll, id, &Rule::id);
  return found != rules::kAll.end() ? *found : nullptr;
}

const Rule& rule_named(std::string_view id) {
  static constexpr Rule kUnknown;
  const Rule* found = find_rule(id);
  return found != nullptr ? *found : kUnknown;
}

bool is_from_run(std::string_view rule) {
  return rule_named(rule).needs == Need::kRun;
}

std::vector<std::string_view> rules_stopped_by(const GapKind& kind) {
  std::vector<std::string_view> ids;
  for (const Rule* rule : all_rules()) {
    const bool needs_earlier_ptx = rule->needs == Need::kPtx && kind.denies == Need::kEarlierStage;
    if (rule->needs != Need::kNothing && (rule->needs == kind.denies || needs_earlier_ptx))
      ids.push_back(rule->id);
  }
  return ids;
}

bool FunctionSubject::has(Need need) const {
  switch (need) {
    case Need::kEarlierStage:
      return legal_chains != nullptr;
    case Need::kPtx:
      return lineage != nullptr && lineage->ptx() != nullptr;
    case Need::kSources:
      return sources != nullptr;
    case Need::kVariables:
      return variables != nullptr;
    case Need::kRun:
      return discrepancies != nullptr;
    default:
      return true;
  }
}

Findings judge(const ArtifactSubject& subject) {
  return run_rules(&Rule::judge_artifact, subject);
}

Findings judge(const FunctionSubject& subject) {
  Findings findings = run_rules(&Rule::judge_function, subject);
  for (Finding& finding : findings) {
    finding.function = &subject.function;
    if (subject.lineage != nullptr && finding.link == nullptr)
      finding.origin = common_origin(*subject.lineage, finding);
  }
  return findings;
}

Findings judge(const RunSubject& subject) {
  return run_rules(&Rule::judge_run, subject);
}

}  // namespace plumbline
