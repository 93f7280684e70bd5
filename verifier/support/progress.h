#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace plumbline {

/// Told "12 of 200 images read" as each piece ends, by one thread at a time. It may be empty.
using Progress = std::function<void(size_t done, size_t total, std::string_view what)>;

}  // namespace plumbline
