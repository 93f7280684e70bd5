#include "inspect/snapshot_entries.h"

#include <algorithm>
#include <set>

#include "manifest/operations.h"
#include "model/constant_index.h"

namespace plumbline {
namespace {

class EntryWriter {
 public:
  EntryWriter(const Function& function, FrameNamer& namer) : function_(function), namer_(namer) {}

  std::vector<ManifestEntry> for_operations() && {
    for (const InstructionKind kind :
         {InstructionKind::kStore, InstructionKind::kAtomic, InstructionKind::kAssert,
          InstructionKind::kPrint, InstructionKind::kLoad}) {
      add_operations_of(kind);
    }
    const ConstantIndex constants(function_.instructions);
    std::set<const Instruction*> recorded;
    for (const Instruction& instruction : function_.instructions) {
      if (instruction.constant() == nullptr || recorded.contains(&instruction)) continue;
      const Literal value = instruction.constant()->shortest_literal();
      const std::vector<const Instruction*> instructions = constants.instructions_of(value);
      recorded.insert(instructions.begin(), instructions.end());
      add({.op = "constant", .value = value, .exact = true, .may_vanish = true}, instructions);
    }
    add_rest({.may_vanish = true});
    return std::move(entries_);
  }

  /// For LLVM IR and PTX.
  std::vector<ManifestEntry> for_kinds() && {
    for (const InstructionKind kind :
         {InstructionKind::kStore, InstructionKind::kAtomic, InstructionKind::kAssert,
          InstructionKind::kPrint, InstructionKind::kLoad}) {
      add({.op = std::string(to_string(kind)),
           .kind = kind,
           .exact = true,
           .may_vanish = kind == InstructionKind::kLoad},
          instructions_where([&](const Instruction& instruction) {
            return instruction.kind == kind && !instruction.has_chain_of_call();
          }));
    }
    add_rest({.may_vanish = true});
    return std::move(entries_);
  }

  std::vector<ManifestEntry> for_instructions() && {
    add({.op = "store", .kind = InstructionKind::kStore, .exact = true},
        effect_instructions(function_, InstructionKind::kWrite));
    add({.op = "assert", .kind = InstructionKind::kAssert, .exact = true},
        effect_instructions(function_, InstructionKind::kTrap));
    add_rest({});
    return std::move(entries_);
  }

 private:
  template <typename Wanted>
  std::vector<const Instruction*> instructions_where(const Wanted& wanted) const {
    std::vector<const Instruction*> instructions;
    for (const Instruction& instruction : function_.instructions) {
      if (wanted(instruction)) instructions.push_back(&instruction);
    }
    return instructions;
  }

  void add_operations_of(InstructionKind kind) {
    const std::vector<const Instruction*> all = instructions_where(
        [&](const Instruction& instruction) { return instruction.kind == kind; });
    // A print writes only if its producer takes a lock, and a true assert leaves no trap.
    const bool must_write = kind == InstructionKind::kStore || kind == InstructionKind::kAtomic;
    const std::vector<const Instruction*> lasting =
        instructions_where([&](const Instruction& instruction) {
          return must_write && instruction.kind == kind && instruction.always_runs();
        });
    const std::string op(to_string(kind));
    add({.op = op, .kind = kind, .exact = true, .may_vanish = lasting != all}, all);
    if (lasting != all) add({.op = op, .kind = kind}, lasting);
  }

  ChainPattern pattern_of(const Instruction& instruction) {
    const std::vector<Chain> chains = likely_chains(function_, instruction);
    // Where calls overlap, any one call path might be invented.
    if (chains.size() != 1) return {namer_.pattern_for(instruction.chain->frame), {.is_gap = true}};
    return namer_.pattern_for(&chains.front());
  }

  void add(ManifestEntry entry, const std::vector<const Instruction*>& instructions) {
    std::set<ChainPattern> own;
    for (const Instruction* instruction : instructions) {
      if (!is_located(function_, *instruction)) {
        entry.exact = false;
      } else if (const auto [pattern, is_new] = own.insert(pattern_of(*instruction)); is_new) {
        entry.chains.push_back(*pattern);
      }
    }
    recorded_.merge(own);
    if (!entry.chains.empty()) entries_.push_back(std::move(entry));
  }

  /// The chains that no entry has yet.
  void add_rest(ManifestEntry entry) {
    add(std::move(entry), instructions_where([&](const Instruction& instruction) {
          return is_located(function_, instruction) && !recorded_.contains(pattern_of(instruction));
        }));
  }

  const Function& function_;
  FrameNamer& namer_;
  std::vector<ManifestEntry> entries_;
  std::set<ChainPattern> recorded_;
};

}  // namespace

std::vector<ManifestEntry> entries_for(const Function& function, FrameNamer& namer) {
  const Capabilities can = capabilities(function);
  if (can.operations) return EntryWriter(function, namer).for_operations();
  return can.kinds ? EntryWriter(function, namer).for_kinds()
                   : EntryWriter(function, namer).for_instructions();
}

std::vector<OperationRun> operations_for(const Function& function, FrameNamer& namer) {
  std::vector<OperationRun> runs;
  if (!capabilities(function).operations) return runs;
  for (const PinnedOperation& operation : pinned_operations(function)) {
    OperationRun run{.chain = namer.pattern_for(operation.chain),
                     .leaves_scope_file = leaves_scope_file(operation.chain)};
    run.columns = columns_of(operation.chain, run.chain);
    if (runs.empty() || runs.back().chain != run.chain || runs.back().columns != run.columns ||
        runs.back().leaves_scope_file != run.leaves_scope_file)
      runs.push_back(std::move(run));
    runs.back().ops.emplace_back(operation.op);
  }
  return runs;
}

}  // namespace plumbline
