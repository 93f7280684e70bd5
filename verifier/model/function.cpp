#include "model/function.h"

#include <algorithm>
#include <span>
#include <utility>

#include "model/compare.h"
#include "support/flat_map.h"

namespace plumbline {

void Function::complete(std::shared_ptr<const Code> own_code) {
  code = std::move(own_code);
  instructions.shrink_to_fit();
  for (const Row& row : debug.rows) {
    for (Instruction& instruction :
         std::span(instructions).subspan(row.first, row.end - row.first)) {
      instruction.code = code.get();
      if (row.chain != nullptr) instruction.row = &row;
    }
  }
}

std::array<std::string_view, 3> Function::names() const {
  if (debug.subprogram == nullptr) return {symbol, symbol, symbol};
  return {symbol, debug.subprogram->name, plain_function_name(debug.subprogram->name)};
}

bool Function::is_named(std::string_view name) const {
  return std::ranges::count(names(), name) > 0;
}

bool is_located(const Function& function, const Instruction& instruction) {
  return capabilities(function).line_zero ? instruction.has_line() : instruction.chain != nullptr;
}

size_t count_of(const Function& function, const Instruction& instruction) {
  return capabilities(function).addresses ? instruction.machine_count() : 1;
}

std::vector<Chain> possible_chains(const Function& function, const Instruction& instruction) {
  if (instruction.chain == nullptr) return {};
  if (!function.debug.has_bare_rows || instruction.is_in_callee()) return {*instruction.chain};
  std::vector<Chain> chains;
  const auto add = [&](const Subprogram* subprogram, const Chain* callers) {
    chains.push_back({instruction.chain->frame, callers});
    chains.back().frame.subprogram = subprogram;
  };
  add(function.debug.subprogram, nullptr);
  for (const size_t index :
       function.debug.call_index.overlapping({instruction.begin, instruction.end}))
    add(function.debug.scopes[index].callee, function.debug.scopes[index].call_path);
  return chains;
}

std::vector<Chain> fitting_chains(const Function& function, const Instruction& instruction) {
  std::vector<Chain> chains = possible_chains(function, instruction);
  if (!function.debug.has_bare_rows || instruction.is_in_callee()) return chains;
  std::erase_if(chains, [](const Chain& chain) {
    const Frame& row = chain.frame;
    return row.subprogram->file != row.file || row.subprogram->line > row.line;
  });
  return chains;
}

std::vector<Chain> likely_chains(const Function& function, const Instruction& instruction) {
  std::vector<Chain> chains = fitting_chains(function, instruction);
  if (chains.size() < 2) return chains;
  uint32_t nearest = 0;
  for (const Chain& chain : chains) nearest = std::max(nearest, chain.frame.subprogram->line);
  std::erase_if(chains, [&](const Chain& chain) { return chain.frame.subprogram->line < nearest; });
  return chains;
}

std::vector<const Instruction*> effect_instructions(const Function& function,
                                                    InstructionKind kind) {
  std::vector<const Instruction*> effects;
  bool in_prologue = true;
  for (const Instruction& instruction : function.instructions) {
    in_prologue = in_prologue && instruction.chain == function.instructions.front().chain &&
                  !instruction.mapped_operation().has_value();
    const bool is_stack_check = in_prologue && instruction.kind == InstructionKind::kTrap;
    if (is_stack_check) in_prologue = false;
    const bool is_certain = instruction.kind == kind ||
                            (effect_of(instruction.kind) == kind && !instruction.is_generic());
    if (is_certain && !is_stack_check) effects.push_back(&instruction);
  }
  return effects;
}

std::vector<InstructionsOfChain> instructions_by_chain(const Function& function) {
  std::vector<InstructionsOfChain> groups;
  FlatSet<const Chain*> chains;
  size_t position = 0;
  for (const Instruction& instruction : function.instructions) {
    if (instruction.chain == nullptr) continue;
    if (&instruction == function.instructions.data() ||
        instruction.chain != (&instruction - 1)->chain) {
      position = chains.insert(instruction.chain).first;
      if (position == groups.size()) groups.push_back({instruction.chain});
    }
    groups[position].instructions.push_back(&instruction);
  }
  return groups;
}

std::vector<const Chain*> distinct_chains(const Function& function) {
  FlatSet<const Chain*> chains;
  chains.reserve(function.debug.rows.size());
  const Chain* last = nullptr;
  for (const Instruction& instruction : function.instructions) {
    if (std::exchange(last, instruction.chain) != instruction.chain && last != nullptr)
      chains.insert(last);
  }
  return chains.keys();
}

const SourcePath* own_file_of(const Function& function) {
  const Subprogram* own = function.debug.subprogram;
  if (own != nullptr && own->file != nullptr) return own->file;
  const auto first = std::ranges::find_if(function.instructions, &Instruction::has_line);
  return first != function.instructions.end() ? outermost(*first->chain).file : nullptr;
}

bool comes_from_tile_ir(const Function& function, const Function* earlier) {
  return capabilities(function).operations || !function.code->listed_operations().empty() ||
         (earlier != nullptr && capabilities(*earlier).operations);
}

bool names_every_frame_after_itself(const Function& function) {
  if (function.debug.subprogram == nullptr) return false;
  bool has_inlined = false;
  const auto is_another = [&](const Subprogram* inlined) {
    has_inlined = true;
    return !same_linkage_name(*inlined, *function.debug.subprogram);
  };
  for (const Scope& scope : function.debug.inlined_calls()) {
    if (is_another(scope.callee)) return false;
  }
  for (const Instruction& instruction : function.instructions) {
    if (instruction.is_inlined() && !instruction.is_in_callee() &&
        is_another(instruction.chain->frame.subprogram))
      return false;
  }
  return has_inlined;
}

}  // namespace plumbline
