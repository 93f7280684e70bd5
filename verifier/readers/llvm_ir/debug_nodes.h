#pragma once

#include <optional>
#include <unordered_map>

#include "model/artifact.h"
#include "readers/llvm_ir/metadata.h"
#include "readers/llvm_ir/type_nodes.h"

namespace plumbline::llvm_ir {

/// Turns debug metadata into the model. Throws Error for a node of the wrong kind, and for a cycle.
class DebugNodes {
 public:
  DebugNodes(Metadata& metadata, Artifact& artifact)
      : metadata_(metadata), pool_(artifact.locations), types_(metadata, artifact.types) {}

  const Chain* chain(const Node& location, size_t depth = 0);
  const Subprogram* subprogram(const Node& node);
  /// The description of a local or a global, with neither scope nor location.
  Variable variable(const Node& node);
  std::shared_ptr<const Unit> unit(const Node& node);
  const Node& scope_of(const Node& node);
  /// None where the subprogram lists no types, as with line tables.
  std::optional<Signature> signature(const Node& subprogram);

 private:
  /// The subprogram around a node, and the number of lexical blocks between them.
  struct Owner {
    const Node* subprogram;
    size_t blocks;
  };

  std::string type_name(std::string_view value);
  Owner owner_of(const Node& node, size_t blocks_below = 0);
  const SourcePath* file_of(const Node& scope);

  Metadata& metadata_;
  LocationPool& pool_;
  TypeNodes types_;
  NameTally names_;
  std::unordered_map<const Node*, std::shared_ptr<const Unit>> units_;
  std::unordered_map<const Node*, const Chain*> chains_;
  std::unordered_map<const Node*, Owner> block_owners_;
  std::unordered_map<const Node*, const Subprogram*> subprograms_;
  std::unordered_map<const Node*, const SourcePath*> files_;
};

/// What a compile unit's emission kind asks for.
Mode mode_of_unit(const Node& unit);

}  // namespace plumbline::llvm_ir
