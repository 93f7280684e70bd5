#pragma once

#include <string>

#include "tileir/module.h"

namespace plumbline::tileir {

/// Bytecode of `module.version`, with sections in the order of `cuda-tile`'s writer. Throws Error
/// if that version cannot express something in the module.
std::string write_module(const Module& module);

}  // namespace plumbline::tileir
