#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "readers/llvm_ir/code_types.h"
#include "readers/llvm_ir/debug_nodes.h"

namespace plumbline::llvm_ir {

/// The text of the node after `!dbg`; empty if there is none.
std::string_view debug_attachment(Tokens statement);

/// A module's global variables, with what describes them.
class Globals {
 public:
  struct Described {
    const Node* node;
    Variable variable;
  };

  /// `entities` start with `@name =`, and `units` are the module's.
  Globals(const std::vector<std::vector<Token>>& entities, const std::vector<const Node*>& units,
          Metadata& metadata, DebugNodes& nodes, CodeTypes& types);

  /// Takes out those that a function declares.
  std::vector<Described> take_those_of(const Subprogram* owner);
  std::vector<Variable> take_rest();

  /// The symbols of shared memory that have a size.
  std::vector<Storage> shared;

 private:
  std::vector<std::optional<Described>> all_;
  std::unordered_map<const Subprogram*, std::vector<size_t>> by_owner_;
};

/// Builds the scopes and variables of one function from its statements, in their order.
class FunctionVariables {
 public:
  FunctionVariables(Metadata& metadata, DebugNodes& nodes, CodeTypes& types, DebugGraph& debug)
      : metadata_(metadata), nodes_(nodes), types_(types), debug_(debug) {}

  /// One that the subprogram lists, which may have no record.
  void retain(std::string_view value);
  void add_static(Globals::Described described);

  /// `tokens` start at the opcode. `location` may be null.
  void add_instruction(std::string_view result, Tokens tokens, const Node* location);
  /// An intrinsic or a record, by its name.
  void add_record(std::string_view name, Tokens tokens);

  /// After the last statement, which ends on the line before `end`.
  void complete(uint64_t end);

 private:
  using ScopeIndex = std::optional<uint32_t>;

  /// `call` is the `inlinedAt` that goes with the scope, or null.
  ScopeIndex scope_for(const Node& scope, const Node* call, size_t depth = 0);
  Variable& variable_for(const Node& node, const Node* call);
  void put_in_scope(Variable& variable, const Node& node, const Node* call);
  /// Nothing for a value that is undefined.
  std::optional<Storage> storage_in(Tokens operand, bool is_address);

  Metadata& metadata_;
  DebugNodes& nodes_;
  CodeTypes& types_;
  DebugGraph& debug_;
  std::map<std::pair<const Node*, const Node*>, ScopeIndex> scopes_;
  /// For each scope, the innermost call around or at it.
  std::vector<ScopeIndex> calls_;
  /// The scope of the last instruction that had a location, and where that run of it ends.
  ScopeIndex current_;
  uint64_t end_ = 0;
  std::map<std::pair<const Node*, const Node*>, size_t> by_node_;
  /// LLVM makes one variable of nodes that have the same scope, name, argument, line and type.
  std::map<std::tuple<ScopeIndex, std::string, uint32_t, uint32_t, std::string>, size_t>
      by_content_;
  /// The operands of each `alloca`.
  std::unordered_map<std::string_view, std::vector<Token>> slots_;
};

}  // namespace plumbline::llvm_ir
