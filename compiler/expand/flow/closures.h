#pragma once

#include "expand/expansion.h"

namespace plumbline::compiler {

/// The closure of a kFunctionDef or a kLambda in the active scope.
Value make_closure(Expansion& state, const Node& definition);

/// A closure that is returned takes its variables along, so that branches and loops can merge them.
Value result_of_call(Expansion& state, const Value& value);

/// The function of a closure, or of one that was returned. Null for any other value.
const Closure* closure_in(Expansion& state, const Value& value);

}  // namespace plumbline::compiler
