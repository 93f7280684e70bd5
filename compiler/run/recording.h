#pragma once

#include <string>
#include <string_view>

#include "loops/module.h"

namespace plumbline::compiler {

/// The text of a trace for `plumbline step --expect`. `records` are pairs of 64-bit words.
std::string trace_of(const loops::Function& kernel, std::string_view records);

}  // namespace plumbline::compiler
