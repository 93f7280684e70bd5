#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"

namespace plumbline {

/// The kernels of the artifacts that belong together, by stage and symbol.
class Stages {
 public:
  /// Only functions that one of `names` means are looked at; all, if there is none.
  Stages(std::span<const Artifact* const> artifacts, std::span<const std::string> names);

  std::vector<const Function*> selected_functions(const Artifact& artifact) const;
  /// The same kernel at the nearest earlier stage, or null. Throws Error if there are two that
  /// differ.
  const Function* earlier(const Artifact& artifact, const Function& function) const;
  /// A stage that has artifacts, but not this kernel.
  std::optional<Stage> stage_without(const Function& function) const;

 private:
  struct Definition {
    const Artifact* artifact;
    const Function* function;
  };

  std::span<const std::string> names_;
  std::map<Stage, std::multimap<std::string_view, Definition>> kernels_;
};

}  // namespace plumbline
