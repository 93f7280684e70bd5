#pragma once

#include "expand/expansion.h"

namespace plumbline::compiler {

/// Each is false if control does not reach the statement after the loop.
bool execute_for(Expansion& state, const Node& node);
bool execute_while(Expansion& state, const Node& node);

/// `break` or `continue`.
void jump(Expansion& state, bool is_break);

}  // namespace plumbline::compiler
