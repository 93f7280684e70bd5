#include "ptx/flow.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ptx/operands.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

class Labels {
 public:
  explicit Labels(const Function& function) : function_(function) {
    for (const Label& label : function.labels) by_name_[{label.block, label.name}] = &label;
  }

  /// The instructions that a branch may go to.
  std::vector<uint32_t> targets_of(const Instruction& branch) const {
    const std::vector<Operand> operands = parse_operands(branch.operands);
    const Label* named = operands.empty() ? nullptr : find(operands.back().text, branch.block);
    if (named == nullptr) return {};
    if (named->targets.empty()) return {named->instruction};
    std::vector<uint32_t> targets;
    for (const Operand& listed : parse_operands(named->targets)) {
      if (const Label* label = find(listed.text, named->block))
        targets.push_back(label->instruction);
    }
    return targets;
  }

 private:
  const Label* find(std::string_view name, uint32_t block) const {
    for (;; block = function_.blocks[block].parent) {
      if (const auto found = by_name_.find({block, name}); found != by_name_.end())
        return found->second;
      if (block == 0) return nullptr;
    }
  }

  const Function& function_;
  std::map<std::pair<uint32_t, std::string_view>, const Label*> by_name_;
};

bool leaves(const Instruction& instruction) {
  const Mnemonic& mnemonic = *instruction.mnemonic;
  return mnemonic.is(Role::kBranch) || mnemonic.is(Role::kReturn) || mnemonic.text == "trap";
}

}  // namespace

bool jumps_to(const Function& function, size_t from, size_t to) {
  const Instruction& branch = function.instructions[from];
  if (!branch.mnemonic->is(Role::kBranch)) return false;
  const auto [first, end] = std::ranges::equal_range(function.labels, to, {}, &Label::instruction);
  return std::ranges::count(first, end, trim(branch.operands), &Label::name) > 0;
}

std::vector<BasicBlock> flow_graph(const Function& function) {
  const Labels labels(function);
  const auto count = static_cast<uint32_t>(function.instructions.size());
  std::map<uint32_t, std::vector<uint32_t>> jumps;
  std::set<uint32_t> ends = {count};
  for (uint32_t index = 0; index < count; ++index) {
    const Instruction& instruction = function.instructions[index];
    if (leaves(instruction)) ends.insert(index + 1);
    if (!instruction.mnemonic->is(Role::kBranch)) continue;
    for (const uint32_t target : jumps[index] = labels.targets_of(instruction)) ends.insert(target);
  }
  ends.erase(0);
  std::vector<BasicBlock> graph;
  graph.reserve(ends.size());
  for (const uint32_t end : ends) graph.push_back({graph.empty() ? 0 : graph.back().end, end});
  for (BasicBlock& block : graph) {
    const Instruction& last = function.instructions[block.end - 1];
    std::vector<uint32_t> targets = std::move(jumps[block.end - 1]);
    if (!leaves(last) || !last.guard.empty()) targets.push_back(block.end);
    for (const uint32_t target : targets) {
      const auto next = std::ranges::lower_bound(graph, target, {}, &BasicBlock::first);
      if (next != graph.end())
        block.successors.push_back(static_cast<uint32_t>(next - graph.begin()));
    }
  }
  return graph;
}

}  // namespace plumbline::ptx
