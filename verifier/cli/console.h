#pragma once

#include <string_view>

namespace plumbline::cli {

/// One line on standard error: "plumbline: error: ...".
void complain(std::string_view level, std::string_view message);

/// Whether standard output is a terminal that wants colour.
bool wants_colour();

}  // namespace plumbline::cli
