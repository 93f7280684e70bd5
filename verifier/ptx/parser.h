#pragma once

#include <cstddef>
#include <string_view>

#include "ptx/module.h"

namespace plumbline::ptx {

constexpr size_t kBlockDepthLimit = 2048;

bool starts_as_module(std::string_view text);

/// Errors name the line.
Module parse_module(std::string_view text);

/// The text that a cubin embeds, whose lines end in NUL.
Module parse_embedded(std::string_view text);

/// Some statements of a body, such as inline assembly, as a module of one function. Braces need not
/// pair up, and it ends where it cannot be read.
Module parse_fragment(std::string_view text);

}  // namespace plumbline::ptx
