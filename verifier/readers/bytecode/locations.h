#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/artifact.h"
#include "tileir/module.h"

namespace plumbline {

/// Turns a module's debug attributes into an artifact's chains. Ids may form cycles, and shared
/// call sites can double a chain at each level; both are refused.
class LocationResolver {
 public:
  struct Location {
    const Chain* chain = nullptr;
    LocationForm form = LocationForm::kUnknown;
    bool has_unknown_caller = false;
    bool nests_in_callee = false;
    /// The scope line of the innermost frame's subprogram.
    uint32_t scope_line = 0;
  };

  LocationResolver(const tileir::Module& module, Artifact& artifact);

  Location resolve(tileir::DebugId id);
  /// How many different compile units the resolved locations use.
  size_t compile_units() const { return unit_files_.size(); }

 private:
  template <typename Node>
  const Node& require(tileir::DebugId id, const char* wanted) const;
  const SourcePath* file(tileir::DebugId id);
  uint32_t narrow(uint64_t number, tileir::DebugId id);
  Location resolve_position(const tileir::DiLocation& position, tileir::DebugId id);
  Location resolve_call(const tileir::DiCallSite& call);
  const Chain* concatenate(const Chain* callee, const Chain* callers);

  const tileir::Module& module_;
  Artifact& artifact_;
  /// By id.
  std::vector<std::optional<Location>> resolved_;
  std::set<tileir::DebugId> overflowing_;
  std::set<const SourcePath*> unit_files_;
  size_t nesting_ = 0;
};

}  // namespace plumbline
