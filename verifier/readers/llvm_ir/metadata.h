#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "readers/llvm_ir/statements.h"

namespace plumbline::llvm_ir {

/// `!DIKind(key: value, ...)`, or `!{value, ...}`, which has no kind and no keys.
struct Node {
  struct Field {
    std::string_view key;
    std::string_view value;
  };

  std::string_view kind;
  std::vector<Field> fields;
  uint32_t line = 0;

  /// As it is written; empty if absent.
  std::string_view at(std::string_view key) const;
  std::string string(std::string_view key) const { return unquoted(at(key)); }
  /// 0 if absent. Throws Error if it is no number of 32 bits.
  uint32_t number(std::string_view key) const;
};

/// A module's metadata nodes, each parsed on first use.
class Metadata {
 public:
  /// `statement` is `!name = ...`.
  void define(Tokens statement);

  /// The node that a value refers to, or is. Null for `null` and for any other value. Throws Error
  /// for a number that the module does not define.
  const Node* node(std::string_view value);
  /// The nodes that `!name` lists; none if it is absent.
  std::vector<const Node*> listed(std::string_view name);

  bool has_debug_nodes() const { return has_debug_nodes_; }

 private:
  const Node* parse(const Token& written);

  /// The text after the `=`.
  std::unordered_map<std::string_view, Token> definitions_;
  /// A name may be defined again, which adds to its list.
  std::unordered_map<std::string_view, std::vector<Token>> lists_;
  /// By where each is written.
  std::unordered_map<const char*, Node> nodes_;
  bool has_debug_nodes_ = false;
};

}  // namespace plumbline::llvm_ir
