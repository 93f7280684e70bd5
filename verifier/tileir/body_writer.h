#pragma once

#include <string>

#include "tileir/module.h"

namespace plumbline::tileir {

/// The encoded operations of `function.body`.
std::string write_body(const Module& module, const Function& function);

}  // namespace plumbline::tileir
