#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "expand/expansion.h"

namespace plumbline::compiler {

/// Gives nothing if it left by `break`, `continue` or `return`.
using Arm = std::function<std::optional<Value>()>;

/// False if neither arm reaches its end.
bool execute_if(Expansion& state, const Node& node);

/// The value of the arm that is taken, or nothing if neither reaches its end.
std::optional<Value> branch(Expansion& state, const Value& truth, const Names& assigned,
                            const Arm& if_true, const Arm& if_false);

/// The value of whichever of two expressions is taken.
Value choose(Expansion& state, const Value& truth, const std::function<Value()>& if_true,
             const std::function<Value()>& if_false);

/// A path out of the current block, with a column for each of `names`.
Exit exit_here(const Expansion& state, const Names& names);
/// What messages call those columns.
std::vector<std::string> labels_of(const Names& names);
/// Gives the variables the values of those columns.
void restore(Expansion& state, const Names& names, const std::vector<std::optional<Value>>& values);

}  // namespace plumbline::compiler
