#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expand/names/scope.h"

namespace plumbline::compiler {

/// One field of a dataclass.
struct Field {
  std::string_view name;
  std::optional<Value> default_value;
  /// A function that makes the default.
  std::optional<Value> factory;
  bool is_keyword_only = false;
  bool is_compared = true;
  bool is_shown = true;
};

/// A class that the program defines. Only a frozen dataclass has instances.
struct Class {
  enum class Kind : uint8_t { kPlain, kDataclass, kEnumeration, kIntegerEnumeration };

  std::string name;
  Kind kind = Kind::kPlain;
  /// Itself, then its bases, in the order that attributes are looked for.
  std::vector<Class*> ancestors;
  /// Holds its attributes.
  Scope* scope = nullptr;
  /// A method is defined when it is first needed, so others may have decorators of any library.
  std::map<std::string_view, const Node*> undefined_methods;
  /// The annotated names of its own body, in order.
  std::vector<const ast::AnnAssign*> annotations;

  // The rest is for a dataclass.
  std::vector<Field> fields;
  bool has_equality = false;
  bool has_order = false;
  /// Why there can be no instance. Empty if there can.
  std::string obstacle = "it is no dataclass";

  /// An enumeration's names with their values, less the aliases.
  std::vector<std::pair<std::string_view, Value>> members;

  bool is_enumeration() const { return kind >= Kind::kEnumeration; }
  bool defines(std::string_view attribute) const {
    return scope->variables.contains(attribute) || undefined_methods.contains(attribute);
  }
};

inline Class& class_of_instance(const Group& instance) {
  return *instance[0].get<Class*>();
}

}  // namespace plumbline::compiler
