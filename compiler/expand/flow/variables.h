#pragma once

#include <string_view>

#include "expand/expansion.h"

/// Keeps track of the source's variables with markers, if a debugger is to show them.
namespace plumbline::compiler {

/// Assigns it in the active scope.
void set_variable(Expansion& state, std::string_view name, const Value& value);

/// Where a call begins or resumes, with the variables that its scope has.
void mark_entry(Expansion& state, const ast::Function& function);
/// Before a statement, or the body of a lambda.
void mark_statement(Expansion& state, const Node& statement);
/// Where paths meet that may have assigned `names`.
void mark_merge(Expansion& state, const Names& names);

/// Once the kernel is expanded: gives each variable its home, and drops the markers that it then
/// does not need.
void settle_variables(const Expansion& state, Program& program);

}  // namespace plumbline::compiler
