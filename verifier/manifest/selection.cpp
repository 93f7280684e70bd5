#include "manifest/selection.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace plumbline {

bool Selection::has(const ChainPattern& pattern, const PatternMatcher& matcher) const {
  const auto found = by_key.find(PatternMatcher::key_of(pattern));
  return found != by_key.end() && std::ranges::any_of(found->second, [&](size_t place) {
           return matcher.matches(pattern, &chains[place].chain);
         });
}

bool selects_everything(const ManifestEntry& entry) {
  return entry.op.empty() && !entry.value;
}

bool selects_operation(const ManifestEntry& entry, const Instruction& instruction,
                       const Function& function) {
  if (!capabilities(function).operations)
    return selects_everything(entry) || entry.kind == instruction.kind;
  const bool by_name =
      entry.op.empty() || entry.op == instruction.op || entry.op == to_string(instruction.kind);
  return by_name && (!entry.value || (instruction.constant() != nullptr &&
                                      instruction.constant()->is(*entry.value)));
}

std::vector<const Instruction*> Selector::instructions_of(const ManifestEntry& entry) {
  const bool has_kinds = capabilities(function_).kinds;
  const bool is_all = selects_everything(entry);
  const auto is_selected = [&](const Instruction* instruction) {
    if (is_all) return instruction->chain != nullptr;
    if (has_kinds) return selects_operation(entry, *instruction, function_);
    // Only the embedded PTX tells a store through a generic pointer, as -G has them.
    return instruction->is_generic() && instruction->ptx_kind() == entry.kind &&
           instruction->kind == InstructionKind::kOther;
  };
  std::vector<const Instruction*> instructions;
  if (entry.value) {
    if (!constants_) constants_.emplace(function_.instructions);
    std::ranges::copy_if(constants_->instructions_of(*entry.value),
                         std::back_inserter(instructions), is_selected);
    return instructions;
  }
  if (!has_kinds && !is_all) instructions = effect_instructions(function_, effect_of(entry.kind));
  for (const Instruction& instruction : function_.instructions) {
    if (is_selected(&instruction)) instructions.push_back(&instruction);
  }
  return instructions;
}

std::shared_ptr<const Selection> Selector::select(const ManifestEntry& entry) {
  std::shared_ptr<const Selection>& known =
      selections_[{entry.op, entry.value ? to_string(*entry.value) : ""}];
  if (known != nullptr) return known;
  Selection selection{instructions_of(entry)};
  std::set<std::tuple<const Chain*, const Subprogram*, const Chain*, bool>> seen;
  for (const Instruction* instruction : selection.instructions) {
    for (const Chain& chain : possible_chains(function_, *instruction)) {
      // A limitation may ask whether the instruction had a row of its own, so keep one of each
      // sort.
      if (!seen.emplace(instruction->chain, chain.frame.subprogram, chain.caller,
                        instruction->has_own_row())
               .second)
        continue;
      for (const size_t key : matcher_.keys_of(&chain))
        selection.by_key[key].push_back(selection.chains.size());
      selection.chains.push_back({instruction, chain});
    }
  }
  known = std::make_shared<const Selection>(std::move(selection));
  return known;
}

}  // namespace plumbline
