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

/// Whether `node` has a `yield` of its own function.
bool has_yield(const Node& node);

/// The name that an import gives. For `import a.b`, that is `a`.
std::string_view name_bound_by(const ast::Alias& alias);

/// The `name` of `name.a[b]`, or of a plain name. Empty for any other expression.
std::string_view root_name(const Node& node);

/// The `name` of `a.b.name(...)`, `a.name[...]` or a plain name. Empty for any other expression.
std::string_view last_name(const Node& node);

}  // namespace plumbline::compiler
