#include "rules/legal_chains.h"

#include <algorithm>

#include "model/callees.h"
#include "model/compare.h"

namespace plumbline {
namespace {

/// With the end of the linkage name, where the counter of a call is.
size_t hash_with_name(const Chain* chain, const Subprogram* subprogram) {
  constexpr size_t kEnd = 32;
  const std::string_view name =
      subprogram != nullptr ? std::string_view(subprogram->linkage_name) : "";
  return hash_of_lines(chain) ^
         std::hash<std::string_view>()(name.substr(name.size() - std::min(name.size(), kEnd)));
}

}  // namespace

LegalChains::LegalChains(const Function& earlier, const Function& later)
    : earlier_(earlier), later_(later), legal_instructions_(earlier.instructions) {
  if (earlier.debug.has_bare_rows) {
    add_bare_rows();
  } else {
    for (const Instruction& instruction : earlier.instructions) add_chain(instruction.chain);
    add_chain(earlier.debug.location);
  }
  if (const Subprogram* own = earlier.debug.subprogram; own != nullptr && own->file != nullptr) {
    add_chain(own_.chain({own, own->file, own->line}, nullptr));
    if (earlier.debug.scope_line != 0)
      add_chain(own_.chain({own, own->file, earlier.debug.scope_line}, nullptr));
  }
  for (const Instruction& instruction : earlier.instructions) add_source_of_effects(instruction);
  adopt_unknown_callees();
}

void LegalChains::add_bare_rows() {
  for (const Chain* row : distinct_chains(earlier_)) {
    Frame frame = row->frame;
    frame.subprogram = earlier_.debug.subprogram;
    add_chain(own_.chain(frame, nullptr));
  }
  for (const Scope& scope : earlier_.debug.inlined_calls()) {
    const Subprogram* callee = scope.callee;
    const SourcePath* file = callee->file != nullptr ? callee->file : scope.call_path->frame.file;
    add_chain(own_.chain({callee, file, callee->line}, scope.call_path));
  }
}

bool LegalChains::is_call_of_unknown(const Instruction& instruction) const {
  return instruction.kind == InstructionKind::kCall &&
         !earlier_.known_callees.contains(instruction.callee());
}

void LegalChains::add_source_of_effects(const Instruction& instruction) {
  const bool may_do_anything =
      is_call_of_unknown(instruction) && capabilities(earlier_).library_calls;
  if (may_do_anything || instruction.is_inline_assembly()) assembly_.push_back(instruction);
  if (may_do_anything || instruction.effect() == InstructionKind::kWrite)
    writes_.push_back(instruction);
  if (may_do_anything || instruction.effect() == InstructionKind::kTrap ||
      instruction.op == "unreachable") {
    traps_.push_back(instruction);
  }
}

void LegalChains::adopt_unknown_callees() {
  std::multimap<std::string, const Instruction*> calls;
  for (const Instruction& instruction : earlier_.instructions) {
    if (is_call_of_unknown(instruction) && !instruction.callee().empty() &&
        !earlier_.debug.has_bare_rows) {
      calls.emplace(canonical_symbol(instruction.callee()), &instruction);
    }
  }
  if (calls.empty()) return;
  const auto is_in_such_call = [&](const Chain* chain) {
    for (; chain->caller != nullptr; chain = chain->caller) {
      auto [call, end] = calls.equal_range(canonical_symbol(chain->frame.subprogram->linkage_name));
      for (; call != end; ++call) {
        if (!same_positions(chain->caller, call->second->chain)) continue;
        unknown_callees_.insert(call->second->callee());
        return true;
      }
    }
    return false;
  };
  for (const Instruction& instruction : later_.instructions) {
    for (const Chain& chain : possible_chains(later_, instruction)) {
      if (is_in_such_call(&chain)) adopt(instruction, chain);
    }
  }
}

void LegalChains::adopt(const Instruction& later, const Chain& chain) {
  const Instruction adopted{.chain = own_.chain(chain.frame, chain.caller)};
  add_chain(adopted.chain);
  if (later.is_inline_assembly()) assembly_.push_back(adopted);
  if (later.kind == InstructionKind::kOther) return;
  writes_.push_back(adopted);
  traps_.push_back(adopted);
}

void LegalChains::add_chain(const Chain* chain) {
  for (; chain != nullptr && seen_.insert(chain).second; chain = chain->caller) add_legal(chain);
}

void LegalChains::add_legal(const Chain* chain) {
  by_lines_[hash_of_lines(chain)].push_back(chain);
  if (later_.debug.has_bare_rows) by_callers_lines_[hash_of_lines(chain->caller)].push_back(chain);
  by_innermost_line_[chain->frame.line].push_back(chain);
  by_name_[hash_with_name(later_.debug.has_bare_rows ? chain->caller : chain,
                          chain->frame.subprogram)]
      .push_back(chain);
  legal_.push_back(chain);
  legal_instructions_.push_back({.chain = chain});
  const Frame& frame = chain->frame;
  files_.insert(frame.file->normal);
  if (frame.scope_file != nullptr) files_.insert(frame.scope_file->normal);
  definitions_.emplace(frame.subprogram->linkage_name, frame.subprogram);
}

template <typename Test>
LegalChains::Chains LegalChains::look_up(const Index& index, size_t key, const Test& test,
                                         size_t most) {
  Chains chains;
  if (const auto found = index.find(key); found != index.end()) {
    for (const Chain* legal : found->second) {
      if (test(legal)) chains.push_back(legal);
      if (chains.size() == most) break;
    }
  }
  return chains;
}

LegalChains::Chains LegalChains::chains_at(const Chain& positions, size_t most) const {
  const auto fits = [&](const Chain* legal) { return same_positions(legal, &positions); };
  return look_up(by_lines_, hash_of_lines(&positions), fits, most);
}

LegalChains::Chains LegalChains::chains_called_from(const Chain& call_path, size_t most) const {
  const auto fits = [&](const Chain* legal) { return same_positions(legal->caller, &call_path); };
  return look_up(by_callers_lines_, hash_of_lines(&call_path), fits, most);
}

LegalChains::Chains LegalChains::chains_from(const Frame& innermost, size_t most) const {
  const auto fits = [&](const Chain* legal) { return same_position(legal->frame, innermost); };
  return look_up(by_innermost_line_, innermost.line, fits, most);
}

LegalChains::Chains LegalChains::namesakes_of(const Chain& claimed) const {
  const auto compared = [&](const Chain* chain) {
    return later_.debug.has_bare_rows ? chain->caller : chain;
  };
  const auto fits = [&](const Chain* legal) {
    return same_positions(compared(legal), compared(&claimed));
  };
  return look_up(by_name_, hash_with_name(compared(&claimed), claimed.frame.subprogram), fits,
                 kAll);
}

bool LegalChains::allows(const Chain& chain) const {
  if (later_.debug.has_bare_rows && chain.caller == nullptr)
    return !chains_from(chain.frame, 1).empty();
  if (!chains_at(chain, 1).empty()) return true;
  if (!capabilities(earlier_).callers_by_position) return false;
  // PTX names a caller by its position alone. Where that has several uses, each is a fair reading.
  for (const Chain* link = &chain; link != nullptr; link = link->caller) {
    const auto is_this_link = [&](const Chain* legal) {
      return link->caller == nullptr ? legal->caller == nullptr
                                     : legal->caller != nullptr &&
                                           same_position(legal->caller->frame, link->caller->frame);
    };
    if (std::ranges::none_of(chains_from(link->frame), is_this_link)) return false;
  }
  return true;
}

const Subprogram* LegalChains::definition_of(std::string_view linkage_name) const {
  const auto found = definitions_.find(linkage_name);
  return found != definitions_.end() ? found->second : nullptr;
}

std::span<const Instruction> LegalChains::sources_of(InstructionKind effect) const {
  return effect == InstructionKind::kWrite ? writes_ : traps_;
}

bool LegalChains::is_same_name(const Subprogram* claimed, const Subprogram* truth) const {
  if (claimed == nullptr || truth == nullptr) return false;
  if (claimed == later_.debug.subprogram && truth == earlier_.debug.subprogram &&
      !capabilities(earlier_).operations)
    return true;
  // PTX does not say which instance of a template a caller is.
  return same_linkage_name(*claimed, *truth) ||
         (capabilities(earlier_).callers_by_position && truth->file == nullptr &&
          claimed->name == truth->name && truth->linkage_name.starts_with("_Z"));
}

}  // namespace plumbline
