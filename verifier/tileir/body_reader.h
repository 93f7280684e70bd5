#pragma once

#include <string_view>

#include "tileir/module.h"

namespace plumbline::tileir {

/// Fills `function.body` and its values from the encoded operations. Locations stay unknown.
void read_body(std::string_view bytes, const Module& module, Function& function);

}  // namespace plumbline::tileir
