#pragma once

#include <string_view>

/// Sources that are not the user's, by their paths.
namespace plumbline {

/// A library's `core.py` or `tuple.h` is not the user's file of that name.
bool is_installed(std::string_view path);

/// It comes with a compiler, so its lines move when that is upgraded.
bool belongs_to_a_compiler(std::string_view path);

}  // namespace plumbline
