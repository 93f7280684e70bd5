#pragma once

#include <set>
#include <string_view>

#include "syntax/tree.h"

/// Questions about syntax that Python's scopes make necessary.
namespace plumbline::compiler {

/// Parts of the tree's text.
using Names = std::set<std::string_view>;

/// Adds the names that `node` assigns, defines, imports or deletes in its own scope.
void add_bound_names(const Node& node, Names& names);

/// Adds every name that `node` mentions, in nested functions too.
void add_used_names(const Node& node, Names& names);

/// Whether the body of a loop has a `return`, or a `break` of that loop.
bool leaves_early(const Node& body);

/// Of a kAlias.
struct ImportedName {
  std::string_view source;
  /// The name that it gets. For `import a.b`, that is `a`.
  std::string_view bound;
  bool is_renamed = false;
};

ImportedName imported_name(const Node& alias);

}  // namespace plumbline::compiler
