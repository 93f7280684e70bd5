#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/artifact.h"

namespace plumbline {

/// The functions of the artifacts that belong together, by stage and symbol. Images of containers
/// belong together only within one fatbin and architecture, but for a linked cubin and its units.
class Stages {
 public:
  struct Definition {
    const Function* function = nullptr;
    const Artifact* owner = nullptr;
    /// 0 for a file of its own; else the same number for the images of one fatbin.
    size_t home = 0;
    /// The owner's place among the artifacts.
    size_t order = 0;
  };

  /// Only functions that one of `names` means are looked at; all, if there is none.
  Stages(std::span<const Artifact* const> artifacts, std::span<const std::string> names);

  std::span<const Artifact* const> artifacts() const { return artifacts_; }

  const Artifact& owner(const Function& function) const;
  /// What `caller` means by a symbol, or null.
  const Function* callee(const Function& caller, std::string_view symbol) const;

  /// By stage, then by home.
  std::span<const Definition> definitions(std::string_view symbol) const;
  std::vector<const Function*> selected_functions(const Artifact& artifact) const;

  /// The same function at the nearest earlier stage, or null. Throws Error if there are two kernels
  /// that differ.
  const Function* earlier(const Artifact& artifact, const Function& function) const;

  /// The PTX that defines a cubin's kernels.
  std::vector<const Artifact*> ptx_of(const Artifact& cubin) const;

  /// A stage that has artifacts, but not this kernel.
  std::optional<Stage> stage_without(const Artifact& artifact, const Function& function) const;

  /// `function` with the code of all its callees. Nothing if it calls none.
  std::optional<Function> with_all_callees(const Function& function, LocationPool& pool) const;

  /// `earlier` with the code of the callees that may have been inlined into `later`.
  std::optional<Function> with_inlined_callees(const Function& earlier, const Function& later,
                                               LocationPool& pool) const;

 private:
  using Definitions = std::span<const Definition>;

  /// The definitions of one stage that lie from one home to another.
  static Definitions among(Definitions all, Stage stage, size_t first_home = 0,
                           size_t last_home = SIZE_MAX);
  Definitions without_copies(std::string_view symbol) const;
  /// The definitions at the nearest earlier stage that `function` may have come from.
  std::vector<Definition> candidates_for(const Artifact& artifact, const Function& function) const;
  /// For a linked cubin: the PTX of its units, which lies in other fatbins of the file.
  const Function* in_unit(const Artifact& artifact, const Function& function) const;

  std::vector<const Artifact*> artifacts_;
  bool selects_all_;
  /// Canonical symbols, in both.
  std::set<std::string> selected_;
  std::unordered_map<std::string, std::vector<Definition>> definitions_;
  /// The definitions of a symbol, less the copies in loose files. Only for a symbol that many of
  /// those have.
  std::unordered_map<std::string, std::vector<Definition>> without_copies_;
  std::unordered_map<const Artifact*, size_t> homes_;
  std::unordered_map<const Artifact*, size_t> orders_;
  /// By the address of their first function.
  std::map<const Function*, const Artifact*> owners_;
  std::set<Stage> stages_of_files_;
  std::set<Stage> stages_of_images_;
};

}  // namespace plumbline
