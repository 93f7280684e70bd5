#include "manifest/match.h"

#include <algorithm>

#include "manifest/nearest.h"
#include "manifest/origins.h"
#include "model/compare.h"
#include "model/instruction_index.h"

namespace plumbline {
namespace {

class FunctionMatcher {
 public:
  FunctionMatcher(const Manifest& manifest, const Function& function, const Function* earlier,
                  LocationPool& scratch)
      : function_(function),
        earlier_(earlier),
        can_(capabilities(function)),
        matcher_(manifest, function, earlier),
        selector_(function, matcher_),
        scratch_(scratch) {}

  std::vector<EntryOutcome> match_all(std::span<const ManifestKernel* const> kernels) && {
    for (const ManifestKernel* kernel : kernels) {
      for (const ManifestEntry& entry : kernel->expect) {
        entries_.push_back(&entry);
        add_patterns(entry, expected_);
      }
      for (const ManifestEntry& entry : kernel->forbid) add_patterns(entry, forbidden_);
    }
    std::vector<EntryOutcome> outcomes;
    outcomes.reserve(entries_.size());
    for (const ManifestEntry* entry : entries_) outcomes.push_back(match(*entry));
    for (const ManifestKernel* kernel : kernels) {
      for (const ManifestEntry& entry : kernel->forbid) outcomes.push_back(find_forbidden(entry));
    }
    return outcomes;
  }

 private:
  /// By the matcher's keys.
  using Patterns =
      std::unordered_map<size_t, std::vector<std::pair<const ManifestEntry*, const ChainPattern*>>>;

  static void add_patterns(const ManifestEntry& entry, Patterns& patterns) {
    for (const ChainPattern& pattern : entry.chains)
      patterns[PatternMatcher::key_of(pattern)].emplace_back(&entry, &pattern);
  }

  bool can_check(const ManifestEntry& entry) const {
    if (can_.operations || selects_everything(entry)) return true;
    if (entry.value || entry.kind == InstructionKind::kOther) return false;
    // Any call may have been inlined.
    if (entry.kind == InstructionKind::kCall) return !can_.optimised;
    return can_.kinds || effect_of(entry.kind) != InstructionKind::kOther;
  }

  /// Whether some entry that `counts` has the chain.
  template <typename Counts>
  bool has_chain(const Patterns& patterns, const Chain& chain, const Counts& counts) const {
    return std::ranges::any_of(matcher_.keys_of(&chain), [&](size_t key) {
      const auto found = patterns.find(key);
      return found != patterns.end() && std::ranges::any_of(found->second, [&](const auto& one) {
               return counts(*one.first) && matcher_.matches(*one.second, &chain);
             });
    });
  }

  EntryOutcome find_forbidden(const ManifestEntry& entry) {
    EntryOutcome outcome{.entry = &entry, .checkable = can_check(entry), .is_forbidding = true};
    if (!outcome.checkable) return outcome;
    const auto is_it = [&](const ManifestEntry& other) { return &other == &entry; };
    for (const Instruction* instruction : selector_.select(entry)->instructions) {
      const bool is_other_kind = !can_.kinds && !selects_everything(entry) &&
                                 instruction->ptx_kind() != InstructionKind::kOther &&
                                 instruction->ptx_kind() != entry.kind;
      if (is_other_kind) continue;
      std::vector<Chain> chains = likely_chains(function_, *instruction);
      if (chains.empty()) chains = possible_chains(function_, *instruction);
      if (!chains.empty() && std::ranges::all_of(chains, [&](const Chain& chain) {
            return has_chain(forbidden_, chain, is_it);
          })) {
        outcome.forbidden.push_back({instruction, chains.front()});
      }
    }
    return outcome;
  }

  EntryOutcome match(const ManifestEntry& entry) {
    EntryOutcome outcome{.entry = &entry, .checkable = can_check(entry)};
    if (!outcome.checkable) return outcome;

    const std::shared_ptr<const Selection> selected = selector_.select(entry);
    outcome.selects_nothing = !can_.optimised && selected->instructions.empty();
    if (outcome.selects_nothing) return outcome;

    for (const ChainPattern& pattern : entry.chains) {
      if (selected->has(pattern, matcher_)) {
        ++outcome.chains_found;
      } else if (!entry.may_vanish || !can_.optimised) {
        outcome.selected = selected;
        outcome.missing.push_back({&pattern, nearest_.chain_for(pattern, selected->chains),
                                   origins().of(entry, pattern)});
      }
    }
    if (entry.exact) find_unexpected(selected->instructions, outcome);
    return outcome;
  }

  /// An optimiser adds stores to the stack and merges lines, and a callee answers for itself.
  bool is_held_to_exact(const ManifestEntry& entry, const Instruction& instruction) const {
    if (instruction.has_chain_of_call() || instruction.writes_descriptor()) return false;
    if (!can_.optimised) return true;
    if (instruction.is_in_callee() && (!can_.kinds || function_.debug.has_bare_rows)) return false;
    if (!can_.kinds)
      return selects_everything(entry) || instruction.kind != InstructionKind::kOther;
    return instruction.has_line() && (selects_everything(entry) || !instruction.is_generic());
  }

  /// Whether an instruction of `entry` may have a chain of `other`. A cubin does not tell a store's
  /// write from an atomic's or a print's, and outside bytecode an assert may print its message.
  bool shares_instructions(const ManifestEntry& entry, const ManifestEntry& other) const {
    if (can_.operations || selects_everything(entry)) return &other == &entry;
    const bool is_alike = can_.optimised && effect_of(entry.kind) != InstructionKind::kOther &&
                          effect_of(other.kind) == effect_of(entry.kind);
    const bool prints_too = can_.kinds && entry.kind == InstructionKind::kPrint &&
                            other.kind == InstructionKind::kAssert;
    return is_alike || prints_too || other.kind == entry.kind;
  }

  /// An optimiser may leave just the callers of a chain, and adds the prologue.
  bool is_left_by_optimiser(const ManifestEntry& entry, const Chain& chain) const {
    if (!can_.optimised || !selects_everything(entry)) return false;
    if (same_positions(&chain, function_.instructions.front().chain)) return true;
    // Code after an inlined call's range inherits its last row, so only the row can be judged.
    const auto has_row = [&](const ChainPattern& pattern) {
      return std::ranges::any_of(pattern, [&](const FramePattern& frame) {
        return !frame.is_gap && matcher_.matches({frame.position()}, &chain);
      });
    };
    if (function_.debug.has_bare_rows) return std::ranges::any_of(entry.chains, has_row);
    return std::ranges::any_of(entry.chains, [&](ChainPattern callers) {
      while (!callers.empty() && !callers.front().is_gap) {
        callers.erase(callers.begin());
        if (matcher_.matches(callers, &chain)) return true;
      }
      return false;
    });
  }

  /// The earlier stage knows the writes of operations that the manifest does not mention.
  bool is_write_of_another(const ManifestEntry& entry, const Instruction& operation) const {
    return effect_of(entry.kind) == InstructionKind::kWrite &&
           operation.effect() == InstructionKind::kWrite &&
           !selects_operation(entry, operation, *earlier_);
  }

  bool has_chain_of_another_write(const ManifestEntry& entry, const Chain& chain) {
    if (earlier_ == nullptr) return false;
    if (!earlier_instructions_) earlier_instructions_.emplace(earlier_->instructions);
    return earlier_instructions_->has(
        chain, [&](const Instruction& operation) { return is_write_of_another(entry, operation); });
  }

  void find_unexpected(const std::vector<const Instruction*>& instructions, EntryOutcome& outcome) {
    const ManifestEntry& entry = *outcome.entry;
    const auto shares = [&](const ManifestEntry& other) {
      return shares_instructions(entry, other);
    };
    const auto is_allowed = [&](const Chain& chain) {
      return has_chain(expected_, chain, shares) || is_left_by_optimiser(entry, chain) ||
             has_chain_of_another_write(entry, chain);
    };
    for (const Instruction* instruction : instructions) {
      if (!is_held_to_exact(entry, *instruction)) continue;
      const std::vector<Chain> chains = possible_chains(function_, *instruction);
      if (std::ranges::none_of(chains, is_allowed)) {
        outcome.unexpected.push_back(nearest_.pattern_for(entry, *instruction, chains));
      }
    }
    if (!outcome.unexpected.empty() && can_.optimised) outcome.allowed = allowed_operations(entry);
  }

  std::vector<Instruction> allowed_operations(const ManifestEntry& entry) {
    std::vector<Instruction> allowed;
    for (const ManifestEntry* other : entries_) {
      if (!shares_instructions(entry, *other)) continue;
      for (const ChainPattern& pattern : other->chains)
        std::ranges::copy(origins().of(*other, pattern), std::back_inserter(allowed));
    }
    if (earlier_ != nullptr) {
      std::ranges::copy_if(
          earlier_->instructions, std::back_inserter(allowed),
          [&](const Instruction& operation) { return is_write_of_another(entry, operation); });
    }
    return allowed;
  }

  PromisedOrigins& origins() {
    return origins_ ? *origins_ : origins_.emplace(function_, earlier_, matcher_, scratch_);
  }

  const Function& function_;
  const Function* earlier_;
  Capabilities can_;
  PatternMatcher matcher_;
  Selector selector_;
  LocationPool& scratch_;
  std::vector<const ManifestEntry*> entries_;
  Patterns expected_;
  Patterns forbidden_;
  NearestFinder nearest_{matcher_};
  // Made on first use, since a function that keeps its promises needs neither.
  std::optional<PromisedOrigins> origins_;
  std::optional<InstructionIndex> earlier_instructions_;
};

}  // namespace

std::vector<EntryOutcome> match_manifest(const Manifest& manifest,
                                         std::span<const ManifestKernel* const> kernels,
                                         const Function& function, const Function* earlier,
                                         LocationPool& scratch) {
  return FunctionMatcher(manifest, function, earlier, scratch).match_all(kernels);
}

}  // namespace plumbline
