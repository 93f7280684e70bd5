#include "inspect/ancestry.h"

#include "support/error.h"

namespace plumbline {

Ancestry::Ancestry(const Stages& stages, const Function& function) {
  link(stages, function, first_);
  if (first_.lineage && first_.lineage->to_ptx() != nullptr) link(stages, *first_.earlier, second_);
}

void Ancestry::link(const Stages& stages, const Function& function, Step& step) {
  const Function* earlier = step.earlier = stages.earlier(stages.owner(function), function);
  if (earlier == nullptr) return;
  if (!capabilities(*earlier).optimised)
    step.with_callees = stages.with_inlined_callees(*earlier, function, scratch_);
  const Lineage& lineage =
      step.lineage.emplace(function, step.with_callees ? *step.with_callees : *earlier, nullptr,
                           [&](const Function& caller, std::string_view symbol) {
                             return stages.callee(caller, symbol);
                           });
  if (!lineage.misfit().empty()) {
    fail("{} was not assembled from {}: {}", function.symbol, stages.owner(*earlier).name(),
         lineage.misfit());
  }
}

Ancestry::Origins Ancestry::origins_of(const Instruction& instruction, uint64_t place) const {
  if (!first_.lineage) return {};
  const Lineage& lineage = *first_.lineage;
  if (lineage.to_ptx() == nullptr) {
    const Instruction* origin = lineage.origin_of(instruction);
    return {.in_ir = origin != nullptr ? origin : lineage.mapped_operation(instruction)};
  }
  for (const Link& link : lineage.to_ptx()->of(instruction)) {
    if (!link.is_exact || place < link.range.begin || place >= link.range.end) continue;
    const Instruction& in_ptx = link.origins.front();
    return {&in_ptx, second_.lineage ? second_.lineage->origin_of(in_ptx) : nullptr};
  }
  return {};
}

}  // namespace plumbline
