#pragma once

#include <span>

#include "expand/builtins/call.h"

namespace plumbline::compiler {

/// The functions of Python's standard library that a kernel or its constants can use, each by its
/// whole name: "builtins.len", "math.log".
std::span<const Builtin> python_functions();

}  // namespace plumbline::compiler
