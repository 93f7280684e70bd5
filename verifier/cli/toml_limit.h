#pragma once

#include <string_view>

namespace plumbline::cli {

/// Throws Error if `text` could nest too deep for toml++, which recurses for each part of a dotted
/// key and has no limit on those.
void require_shallow_toml(std::string_view text);

}  // namespace plumbline::cli
