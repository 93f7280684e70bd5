#pragma once

#include <string>

#include "tileir/module.h"

namespace plumbline::tileir {

/// The module as text for people: an operation a line, each field by its name in the operation
/// table, then the debug attributes. It is not the syntax of NVIDIA's tools.
std::string print_module(const Module& module);

}  // namespace plumbline::tileir
