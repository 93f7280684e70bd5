#pragma once

#include <string>
#include <string_view>

namespace plumbline::cli {

/// The end of a command's help. An empty name is the program's own.
std::string examples_of(std::string_view command);

}  // namespace plumbline::cli
