#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/severity.h"

/// A gap is something that a check did not prove, with the reason.
namespace plumbline {

/// What a rule cannot do without.
enum class Need : uint8_t { kNothing, kEarlierStage, kPtx, kSources, kVariables, kRun };

/// In the order of all_gap_kinds.
enum class Gap : uint8_t {
  kRuleOff,
  kLeftOut,
  kSourceExcluded,
  kNoGpuCode,
  kImageUnreadable,
  kToolkitCode,
  kFolderPassedOver,
  kLinkNotFollowed,
  kEntryUnfinished,
  kEntryStale,
  kEntryUnlocated,
  kCubinNotGiven,
  kCubinNotAssembled,
  kNothingToAssemble,
  kEarlierStageNotGiven,
  kEarlierStageHidden,
  kPtxNotGiven,
  kCalleeNotGiven,
  kVersionUnknown,
  kSourceMissing,
  kSourceRootUnused,
  kUnitUnlocated,
  kModeUnchecked,
  kRoutineUnlocated,
  kOriginUnlocated,
  kInstructionUnknown,
  kNoLinks,
  kNoOperationMap,
  kNoColumns,
  kNoDies,
  kTypeNotDeclared,
  kNoVariables,
  kVariablesNotValues,
  kExpressionUnknown,
  kVariablesOptimised,
  kOneRun,
  kStopLeftOut,
  kSearchCutShort,
  kKernelNotInManifest,
  kPromiseNotCarried,
  kPromiseWaived,
  kPromiseUnchecked,
  kSnapshotLapsed,
  kSourceReformatted,
  kExpectationOutOfReach,
  kUnnamed,
};

struct GapKind {
  /// Stable.
  std::string_view id;
  /// A warning where it defeats what the user asked for.
  Severity severity = Severity::kNote;
  /// By the user, with another file or option. Otherwise it lies in a format or a tool.
  bool can_be_closed = false;
  std::string_view summary;
  /// The rules with this need stop.
  Need denies = Need::kNothing;
};

std::span<const GapKind> all_gap_kinds();
const GapKind& kind_of(Gap gap);
const GapKind* find_gap_kind(std::string_view id);

/// What a rule has passed over.
struct Omission {
  Gap gap;
  std::string what;
  std::string reason;
};

using Omissions = std::vector<Omission>;

}  // namespace plumbline
