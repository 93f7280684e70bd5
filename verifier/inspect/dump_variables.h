#pragma once

#include <span>
#include <string>

#include "manifest/type_patterns.h"
#include "model/artifact.h"

/// What `dump --variables` shows.
namespace plumbline {

/// Each function as a tree of its scopes and variables; then the globals, and the layouts.
std::string dump_variables_text(std::span<const Artifact> artifacts);

/// What it adds to a function of a JSON dump. `types` gets those that are named.
Json scope_tree_json(const Function& function, TypeWriter& types);
Json globals_json(const Artifact& artifact, TypeWriter& types);

/// What a dump without it lists: a function's own variables, and in LLVM IR one of each inlined
/// one.
std::vector<const Variable*> briefly_listed_variables(const Function& function);

}  // namespace plumbline
