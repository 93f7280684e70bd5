#pragma once

#include <optional>

#include "gate/stages.h"
#include "links/lineage.h"

namespace plumbline {

/// A function's links through all the earlier stages that were given.
class Ancestry {
 public:
  /// What some code came from. Each may be null.
  struct Origins {
    const Instruction* in_ptx = nullptr;
    /// In bytecode or LLVM IR.
    const Instruction* in_ir = nullptr;

    const Instruction* earliest() const { return in_ir != nullptr ? in_ir : in_ptx; }
  };

  /// Throws Error if two stages do not fit together.
  Ancestry(const Stages& stages, const Function& function);
  Ancestry(const Ancestry&) = delete;
  Ancestry& operator=(const Ancestry&) = delete;

  bool has_earlier_stage() const { return first_.lineage.has_value(); }
  /// For the part of an instruction's run that is at `place`.
  Origins origins_of(const Instruction& instruction, uint64_t place) const;

 private:
  struct Step {
    const Function* earlier = nullptr;
    std::optional<Function> with_callees;
    std::optional<Lineage> lineage;
  };

  void link(const Stages& stages, const Function& function, Step& step);

  LocationPool scratch_;
  Step first_;
  /// From the PTX of a cubin on.
  Step second_;
};

}  // namespace plumbline
