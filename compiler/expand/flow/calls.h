#pragma once

#include <optional>
#include <vector>

#include "expand/expansion.h"
#include "expand/values/binding.h"

namespace plumbline::compiler {

std::vector<Parameter> parameters_of(const Node& definition);

Value evaluate_call(Expansion& state, const ast::Call& call);
Value call_value(Expansion& state, const Value& callee, Arguments arguments);
bool is_callable(Expansion& state, const Value& value);

/// Enters the function's frame, and gives its scope. The caller leaves the frame.
Scope& enter_call(Expansion& state, const Closure& closure, Arguments arguments);

/// `return`.
void leave_function(Expansion& state, const Value& result);

/// In the kernel's frame. `given` has what `match_arguments` gave for its parameters.
void expand_kernel_body(Expansion& state, const Closure& kernel,
                        std::vector<std::optional<Value>> given);

}  // namespace plumbline::compiler
