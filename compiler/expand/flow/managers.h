#pragma once

#include "expand/expansion.h"

/// `with`, and the context managers that it enters and leaves.
namespace plumbline::compiler {

/// False if its body does not reach its end.
bool execute_with(Expansion& state, const ast::With& statement);

/// For a jump out of `with` statements: leaves all open managers but the `outer` first.
void leave_managers(Expansion& state, size_t outer);

}  // namespace plumbline::compiler
