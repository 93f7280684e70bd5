#pragma once

#include <optional>

#include "expand/source_variables.h"
#include "expand/values/value.h"

namespace plumbline::compiler {

/// How a debugger shows the value. Nothing for one that exists only at compile time, such as a
/// function or a string; a struct leaves such members out. Adds its numbers and tiles to `leaves`.
std::optional<VariableType> variable_type_of(const Value& value, Values& leaves);

}  // namespace plumbline::compiler
