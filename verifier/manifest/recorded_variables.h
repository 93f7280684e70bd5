#pragma once

#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "manifest/match_variables.h"
#include "manifest/type_patterns.h"
#include "model/artifact.h"

/// A manifest's `recorded_variables`: what a snapshot saw of each variable.
namespace plumbline {

/// Names a line as a snapshot does. Nothing if it would not survive an edit elsewhere.
using LineNamer = std::function<std::optional<FramePattern>(const SourcePath& file, uint32_t line)>;

/// `variables` are the function's, and any globals that go with it.
RecordedFunction record_variables(const Function& function,
                                  std::span<const Variable* const> variables, PatternMaker& types,
                                  const LineNamer& name_line);

/// Finds what was recorded of a function. It points into the manifest.
class RecordedIndex {
 public:
  struct Found {
    /// Null if there is none for this build.
    const RecordedFunction* function = nullptr;
    /// There is one for some build.
    bool is_known = false;
  };

  /// `manifest` may be null.
  explicit RecordedIndex(const Manifest* manifest);

  /// For a cubin that was not recorded, that of its PTX.
  Found find(const Artifact& artifact, const Function& function) const;

 private:
  /// By function, and then by build.
  std::map<std::string_view, std::multimap<std::string_view, const RecordedFunction*>> functions_;
};

struct RecordedOutcome {
  std::vector<BrokenPromise> broken;
  /// Whether the code has the registers that it had, so that each location was compared.
  bool has_same_registers = false;
};

RecordedOutcome match_recorded(const RecordedFunction& recorded, const Function& function);

}  // namespace plumbline
