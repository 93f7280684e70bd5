#pragma once

#include <cstddef>
#include <map>
#include <memory_resource>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/artifact.h"

namespace plumbline {

/// What the earlier stage allows a later function to say. The legal chains are each operation's
/// chain, each caller's part of one, and the function's definition line. Where the tool in between
/// inlines, `earlier` comes with its callees' instructions.
class LegalChains {
 public:
  using Chains = std::vector<const Chain*>;
  /// For `most`, below. One line may be in thousands of chains.
  static constexpr size_t kAll = SIZE_MAX;

  LegalChains(const Function& earlier, const Function& later);

  const Function& earlier() const { return earlier_; }
  /// For a sentence: "bytecode".
  std::string_view earlier_noun() const { return noun_of(earlier_.stage); }
  /// The callees that were inlined and that no file defines. Their chains are taken on trust.
  const std::set<std::string_view>& unknown_callees() const { return unknown_callees_; }
  const Chains& all() const { return legal_; }

  /// The earlier operations, then an instruction for each legal chain.
  std::span<const Instruction> legal_instructions() const { return legal_instructions_; }

  /// The legal chains with these positions, whatever their names.
  Chains chains_at(const Chain& positions, size_t most = kAll) const;
  /// The legal chains whose callers have these positions. Only for a function with bare rows.
  Chains chains_called_from(const Chain& call_path, size_t most = kAll) const;
  /// The legal chains whose innermost frame has this position.
  Chains chains_from(const Frame& innermost, size_t most = kAll) const;
  /// Of `chains_at`, or with bare rows of `chains_called_from` its caller, those whose innermost
  /// linkage name ends as its own does.
  Chains namesakes_of(const Chain& claimed) const;

  /// Whether an instruction of the later function may have this chain, or this bare row. Names
  /// aside.
  bool allows(const Chain& chain) const;
  bool names_file(const SourcePath& file) const { return files_.contains(file.normal); }
  /// The earlier function that has this linkage name, or null.
  const Subprogram* definition_of(std::string_view linkage_name) const;

  /// By linkage name. The two functions themselves count as one: a symbol may not be that name.
  bool is_same_name(const Subprogram* claimed, const Subprogram* truth) const;

  /// The operations that can cause a write, or a trap.
  std::span<const Instruction> sources_of(InstructionKind effect) const;

  /// Inline assembly, and the calls that may hide some.
  std::span<const Instruction> sources_of_assembly() const { return assembly_; }

 private:
  using Index = std::pmr::unordered_map<size_t, std::pmr::vector<const Chain*>>;

  void add_chain(const Chain* chain);
  void add_legal(const Chain* chain);
  void add_source_of_effects(const Instruction& instruction);
  bool is_call_of_unknown(const Instruction& instruction) const;
  void add_bare_rows();
  void adopt_unknown_callees();
  void adopt(const Instruction& later, const Chain& chain);

  template <typename Test>
  static Chains look_up(const Index& index, size_t key, const Test& test, size_t most);

  const Function& earlier_;
  const Function& later_;
  LocationPool own_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_set<const Chain*> seen_{&memory_};
  std::set<std::string_view> unknown_callees_;
  Chains legal_;
  std::vector<Instruction> legal_instructions_;
  Index by_lines_{&memory_};
  Index by_callers_lines_{&memory_};
  Index by_innermost_line_{&memory_};
  Index by_name_{&memory_};
  std::set<std::string_view> files_;
  std::map<std::string_view, const Subprogram*> definitions_;
  std::vector<Instruction> writes_;
  std::vector<Instruction> traps_;
  std::vector<Instruction> assembly_;
};

}  // namespace plumbline
