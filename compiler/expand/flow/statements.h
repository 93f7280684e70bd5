#pragma once

#include <string_view>

#include "expand/expansion.h"

namespace plumbline::compiler {

/// A statement or a block. False if control does not reach what follows it.
bool execute(Expansion& state, const Node& node);

void assign(Expansion& state, const Node& target, const Value& value);

/// `function` after each of the decorators, from the last.
Value decorate(Expansion& state, Value function, const Nodes& decorators);

}  // namespace plumbline::compiler
