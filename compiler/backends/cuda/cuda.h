#pragma once

#include <string>

#include "loops/module.h"

namespace plumbline::compiler {

/// The kernel as CUDA C++. Each of its lines has a `#line` for its innermost frame.
std::string print_cuda(const loops::Module& module);

}  // namespace plumbline::compiler
