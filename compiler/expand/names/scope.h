#pragma once

#include <map>
#include <string_view>

#include "expand/names/bound_names.h"
#include "expand/values/value.h"

namespace plumbline::compiler {

/// The variables of one call, class or comprehension.
struct Scope {
  SourceModule* module = nullptr;
  /// Null outside any function. A closure sees its variables as they are when it is called.
  Scope* outer = nullptr;
  /// The names that are its own even before they have a value. May be null.
  const Names* locals = nullptr;
  std::map<std::string_view, Value> variables;
  /// The functions in the body of a class do not see its names.
  bool is_of_class = false;
};

struct Closure {
  /// A kFunctionDef or a kLambda.
  const Node* definition = nullptr;
  Scope* scope = nullptr;
  /// By parameter. A function at the top of a module has none: they are evaluated when needed.
  Values defaults;
  bool is_top_level = false;

  // In a kFrozenClosure, of the call that returned it.
  Names captured;
  const Names* outer_locals = nullptr;
};

}  // namespace plumbline::compiler
