#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "links/links.h"

namespace plumbline {

/// All the links from a function back to the earlier stage that it is compared with.
class Lineage {
 public:
  /// `between` may be null. Else it is the PTX that a cubin was assembled from, where `earlier` is
  /// the stage before that. The functions must outlive this.
  Lineage(const Function& function, const Function& earlier, const Function* between,
          const CalleeFinder& find);

  /// The PTX on the way, which may be either end. Null if there is none.
  const Function* ptx() const { return ptx_; }
  /// From a cubin to that, and from that to bytecode or LLVM IR. Null where there is no such step.
  const Links* to_ptx() const { return to_ptx_ ? &*to_ptx_ : nullptr; }
  const Links* to_ir() const { return to_ir_ ? &*to_ir_ : nullptr; }
  /// Why the two cannot be stages of one build. Empty if they can.
  std::string_view misfit() const;

  /// Whether a cubin maps its instructions to the operations of the earlier stage. The map inherits
  /// rows as a line table does, so it is exact only for writes and traps.
  bool has_operation_map() const { return !mapped_.empty(); }
  /// Null without a map, and for the prologue.
  const Instruction* mapped_operation(const Instruction& run) const;
  /// What a cubin itself names as the origin of a write or a trap, or null.
  const Instruction* origin_of_effect(const Instruction& effect) const;

  /// The earlier instruction whose location it must have. Null unless that is certain for all of
  /// it.
  const Instruction* origin_of(const Instruction& instruction) const;
  /// Whether ptxas's known faults account for each row of a cubin's run, as far as it is linked.
  bool has_predicted_rows(const Instruction& run) const;
  /// The cubin if the PTX that these links lead to has other locations; the PTX if it has the same.
  static std::optional<Stage> first_with_location(std::span<const Link> links);

 private:
  /// Null unless the link, and any that goes on from it, are exact.
  const Instruction* exact_end_of(const Link& link) const;
  const Instruction* common_end_of(const Instruction& instruction) const;

  const Function& function_;
  const Function& earlier_;
  const Function* ptx_ = nullptr;
  std::optional<Links> to_ptx_;
  std::optional<Links> to_ir_;
  std::vector<const Instruction*> mapped_;
};

}  // namespace plumbline
