#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/debug_type.h"
#include "readers/llvm_ir/statements.h"

namespace plumbline::llvm_ir {

/// The memory of an `addrspace`.
AddressClass address_class_of_space(uint64_t space);

/// Lays out the types that the code uses, as NVPTX does.
class CodeTypes {
 public:
  explicit CodeTypes(TypeTable& table) : table_(table) {}

  /// Takes what it needs from an entity at the top of the module: a type, or the data layout.
  void note(Tokens entity);

  /// Takes a type from the start of `tokens`. Null if it has no known layout.
  const DebugType* take(Tokens& tokens, size_t depth = 0);

  /// An array or a vector of so many of one type.
  const DebugType* array_of(const DebugType* element, uint64_t count, bool is_vector = false);

 private:
  const DebugType* take_start(Tokens& tokens, size_t depth);
  const DebugType* bracketed(Tokens inside, char bracket, size_t depth);
  const DebugType* struct_of(Tokens fields, bool is_packed, size_t depth);
  const DebugType* named(std::string_view name, size_t depth);
  const DebugType* scalar(std::string_view word);
  const DebugType* pointer(uint64_t space, const DebugType* target);
  const DebugType* add(DebugType type);

  TypeTable& table_;
  std::string data_layout_;
  std::unordered_map<std::string_view, std::vector<Token>> definitions_;
  /// By their text.
  std::unordered_map<std::string_view, const DebugType*> known_;
  std::map<std::pair<uint64_t, const DebugType*>, const DebugType*> pointers_;
};

}  // namespace plumbline::llvm_ir
