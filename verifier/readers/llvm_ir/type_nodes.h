#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "model/chain.h"
#include "model/debug_type.h"
#include "readers/llvm_ir/metadata.h"

namespace plumbline::llvm_ir {

/// Reads the nodes of debug types, each once.
class TypeNodes {
 public:
  TypeNodes(Metadata& metadata, TypeTable& table) : metadata_(metadata), table_(table) {}

  /// The type of the node that a value refers to. It and all behind it are complete on return.
  const DebugType* type_at(std::string_view value);

 private:
  const DebugType* enter(std::string_view value);
  void read(const Node& node, DebugType& type);
  void read_element(const Node& node, DebugType& type);
  void read_variant_part(const Node& part, DebugType& type);
  void add_member(const Node& node, Member::Role role, DebugType& type);
  std::vector<const Node*> elements_of(const Node& node);

  Metadata& metadata_;
  TypeTable& table_;
  NameTally names_;
  std::unordered_map<const Node*, const DebugType*> types_;
  std::vector<std::pair<const Node*, DebugType*>> pending_;
  /// Any number of types may share one list.
  size_t elements_ = 0;
};

}  // namespace plumbline::llvm_ir
