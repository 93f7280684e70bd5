#include "links/lineage.h"

#include <algorithm>

#include "model/compare.h"

namespace plumbline {

Lineage::Lineage(const Function& function, const Function& earlier, const Function* between,
                 const CalleeFinder& find)
    : function_(function), earlier_(earlier) {
  for (const Function* stage : {&function, between, &earlier}) {
    if (stage != nullptr && stage->stage == Stage::kPtx) ptx_ = stage;
  }
  if (function.stage == Stage::kCubin && earlier.stage == Stage::kBytecode)
    mapped_ = listed_operations_in(earlier, function);
  if (ptx_ == nullptr) return;
  if (ptx_ != &function) to_ptx_ = link_to_ptx(function, *ptx_, find);
  if (earlier.stage == Stage::kBytecode) to_ir_ = link_to_tile_ir(*ptx_, earlier);
  if (earlier.stage == Stage::kLlvmIr) to_ir_ = link_to_llvm_ir(*ptx_, earlier);
}

std::string_view Lineage::misfit() const {
  for (const Links* links : {to_ptx(), to_ir()}) {
    if (links != nullptr && !links->misfit.empty()) return links->misfit;
  }
  const bool lists_others = function_.stage == Stage::kCubin &&
                            earlier_.stage == Stage::kBytecode && mapped_.empty() &&
                            !function_.code->listed_operations().empty();
  return lists_others ? "the cubin lists other operations than the bytecode has" : "";
}

const Instruction* Lineage::mapped_operation(const Instruction& run) const {
  const std::optional<uint32_t> mapped = run.mapped_operation();
  return mapped && has_operation_map() ? mapped_[*mapped] : nullptr;
}

const Instruction* Lineage::origin_of_effect(const Instruction& effect) const {
  return ptx_ == &earlier_ ? common_end_of(effect) : mapped_operation(effect);
}

const Instruction* Lineage::exact_end_of(const Link& link) const {
  if (!link.is_exact) return nullptr;
  if (!to_ptx_ || !to_ir_) return &link.origins.front();
  const std::span<const Link> onward = to_ir_->of(link.origins.front());
  return !onward.empty() && onward.front().is_exact ? &onward.front().origins.front() : nullptr;
}

const Instruction* Lineage::common_end_of(const Instruction& instruction) const {
  const Links* step = to_ptx_ ? to_ptx() : to_ir();
  const std::span<const Link> links =
      step != nullptr ? step->of(instruction) : std::span<const Link>();
  if (links.empty() || links.front().range.begin != instruction.begin) return nullptr;
  const Instruction* first = exact_end_of(links.front());
  // Columns aside, which a cubin does not have.
  const auto agrees = [&](const Link& link) {
    const Instruction* other = exact_end_of(link);
    return other != nullptr && other->chain->frame.file == first->chain->frame.file &&
           hash_of_lines(other->chain) == hash_of_lines(first->chain);
  };
  return first != nullptr && std::ranges::all_of(links, agrees) ? first : nullptr;
}

const Instruction* Lineage::origin_of(const Instruction& instruction) const {
  const Instruction* origin = common_end_of(instruction);
  const bool is_machine_effect =
      instruction.kind == InstructionKind::kWrite || instruction.kind == InstructionKind::kTrap;
  const InstructionKind effect = is_machine_effect ? instruction.kind : instruction.effect();
  if (effect == InstructionKind::kOther || earlier_.stage != Stage::kBytecode) return origin;
  // tileiras 13.4 gives some stores to their loop.
  for (const Instruction* operation : {origin, mapped_operation(instruction)}) {
    if (operation != nullptr && operation->effect() == effect && operation->has_line())
      return operation;
  }
  return nullptr;
}

bool Lineage::has_predicted_rows(const Instruction& run) const {
  return !to_ptx_ || std::ranges::count(to_ptx_->of(run), RowFault::kOther, &Link::row_fault) == 0;
}

std::optional<Stage> Lineage::first_with_location(std::span<const Link> links) {
  std::optional<Stage> first;
  for (const Link& link : links) {
    if (!link.is_exact) continue;
    const Chain* row = link.instruction->chain;
    const bool is_bare = row != nullptr && row->frame.subprogram == nullptr;
    if (link.row_fault == RowFault::kNone &&
        (is_bare || same_chain(row, link.origins.front().chain)))
      return Stage::kPtx;
    first = Stage::kCubin;
  }
  return first;
}

}  // namespace plumbline
