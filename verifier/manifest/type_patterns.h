#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/debug_type.h"
#include "support/json.h"

/// Types as manifests and dumps write them: a table by name, whose entries refer to each other.
namespace plumbline {

class TypePatternReader {
 public:
  explicit TypePatternReader(TypeTable& types) : types_(types) {}

  /// An object of named types. It comes before any use of them.
  void read_table(const JsonInput& table);

  /// An object, a name of the table, or else the name that the type must have.
  const DebugType* read(const JsonInput& input);

 private:
  void fill(const JsonInput& input, DebugType& type);
  Member read_member(const JsonInput& input);

  TypeTable& types_;
  std::map<std::string, DebugType*> named_;
};

class TypeWriter {
 public:
  /// The key that the manifest's table of types has for this type.
  const std::string& name_of(const DebugType* type);
  /// The table of all types that were named, and of all behind those.
  Json table();

 private:
  Json type_json(const DebugType& type);
  Json member_json(const Member& member);

  std::unordered_map<const DebugType*, std::string> names_;
  std::map<std::string, size_t> uses_;
  std::vector<const DebugType*> named_;
};

/// Makes patterns that promise all of a type that stays the same from one build to the next.
class PatternMaker {
 public:
  explicit PatternMaker(TypeTable& types) : types_(types) {}

  const DebugType* pattern_of(const DebugType* type);

 private:
  const DebugType* enter(const DebugType* type);

  TypeTable& types_;
  std::unordered_map<const DebugType*, const DebugType*> patterns_;
  std::vector<DebugType*> pending_;
};

/// False for one with a hash of its file, or a position, as unnamed namespaces and lambdas have.
bool is_stable_name(std::string_view name);

}  // namespace plumbline
