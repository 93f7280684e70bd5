#include "model/callees.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace plumbline {
namespace {

/// What tells a callee's instructions apart.
auto identity_of(const Instruction& one) {
  return std::tuple(one.chain, one.kind, one.ptx_kind(), one.callee(), one.is_generic(),
                    one.is_barrier(), one.is_inline_assembly(), one.assembly_mnemonics(),
                    one.is_arithmetic() ? one.op : "");
}

class Joiner {
 public:
  Joiner(const Function& function, LocationPool& pool)
      : joined_(function), owners_(function.instructions.size(), &function), pool_(pool) {}

  /// Breadth first, so that the limit cuts off only the deepest calls.
  Function join(const CalleeFinder& find,
                const std::function<bool(const Function&)>& is_wanted) && {
    const size_t limit = joined_.instructions.size() + kCalleeInstructionLimit;
    for (size_t index = 0; index < joined_.instructions.size(); ++index) {
      const Instruction call = joined_.instructions[index];
      if (call.callee().empty()) continue;
      const Function* callee =
          joined_.instructions.size() < limit ? find(*owners_[index], call.callee()) : nullptr;
      if (callee == nullptr) {
        joined_.known_callees.erase(call.callee());
        continue;
      }
      joined_.known_callees.insert(call.callee());
      if (!is_wanted(*callee)) continue;
      for (const Chain* path : whole_chains(joined_, call)) {
        if (!is_recursive(*callee, path) && joined_calls_.emplace(callee, path).second) {
          add_instructions(*callee, path);
        }
      }
    }
    return std::move(joined_);
  }

 private:
  /// An inliner may unroll a recursion once.
  static bool is_recursive(const Function& callee, const Chain* path) {
    return std::ranges::count(frames_of(path), callee.debug.subprogram, &Frame::subprogram) > 1;
  }

  std::vector<const Chain*> whole_chains(const Function& function, const Instruction& instruction) {
    std::vector<Chain> chains = fitting_chains(function, instruction);
    if (chains.empty()) chains = possible_chains(function, instruction);
    std::vector<const Chain*> whole;
    whole.reserve(chains.size());
    for (const Chain& chain : chains) whole.push_back(pool_.chain(chain.frame, chain.caller));
    return whole;
  }

  const std::vector<Instruction>& distinct_instructions(const Function& callee) {
    const auto [known, is_new] = distinct_.try_emplace(&callee);
    if (!is_new) return known->second;
    std::vector<Instruction>& distinct = known->second;
    std::set<decltype(identity_of(Instruction()))> seen;
    const auto add = [&](Instruction instruction, const Chain* chain) {
      instruction.chain = chain;
      if (seen.insert(identity_of(instruction)).second) distinct.push_back(instruction);
    };
    for (const Instruction& instruction : callee.instructions) {
      if (instruction.chain == nullptr || callee.debug.mode == Mode::kNone) {
        add(instruction, nullptr);
      } else {
        for (const Chain* chain : whole_chains(callee, instruction)) add(instruction, chain);
      }
    }
    if (const Subprogram* own = callee.debug.subprogram; own != nullptr && own->file != nullptr) {
      add({}, pool_.chain({own, own->file, own->line}, nullptr));
    }
    if (callee.debug.location != nullptr) add({}, callee.debug.location);
    return known->second;
  }

  /// Code without a location takes its call's.
  const Chain* under(const Chain* chain, const Chain* path) {
    return chain == nullptr ? path : pool_.chain(chain->frame, under(chain->caller, path));
  }

  void add_instructions(const Function& callee, const Chain* path) {
    for (Instruction instruction : distinct_instructions(callee)) {
      instruction.call = path;
      instruction.chain = under(instruction.chain, path);
      joined_.instructions.push_back(instruction);
      owners_.push_back(&callee);
    }
  }

  Function joined_;
  /// The function that each instruction came from.
  std::vector<const Function*> owners_;
  LocationPool& pool_;
  std::map<const Function*, std::vector<Instruction>> distinct_;
  std::set<std::pair<const Function*, const Chain*>> joined_calls_;
};

}  // namespace

bool has_calls(const Function& function) {
  return std::ranges::any_of(function.instructions,
                             [](const Instruction& one) { return !one.callee().empty(); });
}

Function with_callees(const Function& function, const CalleeFinder& find,
                      const std::function<bool(const Function&)>& is_wanted, LocationPool& pool) {
  return Joiner(function, pool).join(find, is_wanted);
}

}  // namespace plumbline
