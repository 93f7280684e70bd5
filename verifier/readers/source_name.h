#pragma once

#include <string>
#include <string_view>

namespace plumbline {

/// The function's name in its source, as far as a linkage name tells: `put` for cuTile's
/// `put@helpers:13:1_s2` and for C++'s `_Z3putPfif`. Any other name is returned as it is.
std::string source_name_of(std::string_view linkage_name);

/// `put(float*, int, float)` for `_Z3putPfif`. Any other name is returned as it is.
std::string demangled(std::string_view symbol);

}  // namespace plumbline
