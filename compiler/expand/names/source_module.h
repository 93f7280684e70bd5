#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "expand/names/bound_names.h"
#include "expand/values/value.h"

namespace plumbline::compiler {

/// A statement at the top of a module that may give a name its value.
struct Binding {
  enum class Kind : uint8_t {
    /// An assignment, definition or import.
    kPlain,
    /// `from ... import *`.
    kStar,
    /// `name[key] = ...` or `name.attribute = ...`.
    kStore,
    /// `name.method(...)`.
    kMethodCall,
    /// In a loop, say, which only running the module would settle.
    kUnknowable,
  };
  struct Guard {
    const Node* test;
    bool must_be;
  };

  Kind kind = Kind::kPlain;
  const Node* statement = nullptr;
  /// The `if` statements around it.
  std::vector<Guard> guards;
};

/// A Python file or package. Its statements never run in order: one is evaluated when the kernel
/// reaches a name that it binds.
struct SourceModule {
  /// `path` is a file, or a package's directory. Throws Error or Diagnostic.
  explicit SourceModule(const std::filesystem::path& path);

  /// The bindings before `horizon` that may bind `name`, the last first.
  std::vector<const Binding*> bindings_of(std::string_view name) const;

  SourceFile file;
  Tree tree;
  std::filesystem::path directory;
  bool is_package = false;
  /// Stars are under "*".
  std::map<std::string_view, std::vector<Binding>> bindings;
  /// Names that some function declares `global`, and so may change at any time.
  Names shared_names;

  /// While one of its statements is evaluated, later ones have not run.
  Position horizon{UINT32_MAX, 0};
  std::map<std::pair<const Node*, std::string>, Value> evaluated;
};

}  // namespace plumbline::compiler
