#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "manifest/pattern.h"
#include "model/constant_index.h"

namespace plumbline {

/// A chain that an instruction has or, in full mode, may have.
struct InstructionChain {
  const Instruction* instruction = nullptr;
  Chain chain;
};

/// The instructions that an entry's `op` and `value` select.
struct Selection {
  std::vector<const Instruction*> instructions;
  /// The different chains of those.
  std::vector<InstructionChain> chains;
  /// Places in `chains`, by PatternMatcher's keys.
  std::unordered_map<size_t, std::vector<size_t>> by_key;

  bool has(const ChainPattern& pattern, const PatternMatcher& matcher) const;
};

bool selects_everything(const ManifestEntry& entry);
/// Only bytecode has the names and values of Tile IR, so elsewhere an entry selects its kind.
bool selects_operation(const ManifestEntry& entry, const Instruction& instruction,
                       const Function& function);

/// Makes each selection of a function once, for all the entries that share it.
class Selector {
 public:
  Selector(const Function& function, const PatternMatcher& matcher)
      : function_(function), matcher_(matcher) {}

  std::shared_ptr<const Selection> select(const ManifestEntry& entry);

 private:
  std::vector<const Instruction*> instructions_of(const ManifestEntry& entry);

  const Function& function_;
  const PatternMatcher& matcher_;
  std::optional<ConstantIndex> constants_;
  /// By `op`, and `value` as text.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Selection>> selections_;
};

}  // namespace plumbline
