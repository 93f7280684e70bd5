#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "manifest/kernel_index.h"
#include "manifest/selection.h"

namespace plumbline {

/// How one manifest entry fares in one function.
struct EntryOutcome {
  struct Missing {
    const ChainPattern* pattern = nullptr;
    std::optional<Chain> nearest;
    /// As PromisedOrigins gives them.
    std::vector<Instruction> promised;
  };
  struct Unexpected {
    const Instruction* instruction = nullptr;
    /// The instruction's chain; in full mode, the possible chain nearest to a pattern.
    std::optional<Chain> chain;
    const ChainPattern* nearest = nullptr;
  };

  const ManifestEntry* entry = nullptr;
  /// False if the function cannot tell the entry's instructions from others.
  bool checkable = true;
  /// No operation fits the entry, so its chains are not listed as missing.
  bool selects_nothing = false;
  /// Set if a chain is missing.
  std::shared_ptr<const Selection> selected;
  size_t chains_found = 0;
  /// Not those that may vanish, where an optimiser has run.
  std::vector<Missing> missing;
  std::vector<Unexpected> unexpected;
  /// Like Missing::promised, for all that an unexpected instruction could rightly have.
  std::vector<Instruction> allowed;
  /// For an entry of `forbid`, the instructions that have one of its chains. Such an entry finds
  /// none.
  std::vector<InstructionChain> forbidden;
  bool is_forbidding = false;
};

/// Holds `function` to each entry of `kernels`. `earlier` is the same kernel at the stage before,
/// or null. `scratch` keeps the chains made from patterns.
std::vector<EntryOutcome> match_manifest(const Manifest& manifest,
                                         std::span<const ManifestKernel* const> kernels,
                                         const Function& function, const Function* earlier,
                                         LocationPool& scratch);

}  // namespace plumbline
