#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "expand/expansion.h"

/// What a name means: in the scopes of the calls under way, in a module, or as a built-in.
namespace plumbline::compiler {

Value look_up(Expansion& state, std::string_view name);

/// Nothing if the module does not bind the name.
std::optional<Value> find_global(Expansion& state, SourceModule& module, std::string_view name);

/// Runs `work` as host code at `node`, with the module as it is just before that.
Value on_host_before(Expansion& state, SourceModule& module, const Node& node,
                     const std::function<Value()>& work);

/// What one alias of an import statement stands for.
Value import_name(Expansion& state, const Node& statement, const Node& alias);

/// A name of the module, or a module of the package. Nothing if there is neither.
std::optional<Value> find_in_module(Expansion& state, SourceModule& module, std::string_view name);

}  // namespace plumbline::compiler
