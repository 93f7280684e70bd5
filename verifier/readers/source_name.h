#pragma once

#include <string>
#include <string_view>

#include "readers/demangle.h"

namespace plumbline {

/// The function's name in its source, as far as a linkage name tells: `put` for cuTile's
/// `put@helpers:13:1_s2`, C++'s `_Z3putPfif` and Triton's `helpers.put__Pfp32`. A name of no known
/// convention is returned as it is.
std::string source_name_of(std::string_view linkage_name);

/// The source name of a subprogram. nvcc and Triton may write the linkage name in its place.
std::string declared_name(std::string_view name, std::string_view linkage_name);

/// Whether numba-cuda or cuTile Python made the symbol, and no C++ compiler.
bool is_python_symbol(std::string_view symbol);

/// Demangled, and without the counters and hashes that change from one build to the next.
std::string stable_name_of(std::string_view symbol);

}  // namespace plumbline
