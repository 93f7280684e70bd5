#pragma once

#include <string>
#include <string_view>

/// LLVM's demangler, kept from the names that would overflow its stack or fill the memory.
namespace plumbline {

/// `put(float*, int, float)` for `_Z3putPfif`. Any other name is returned as it is.
std::string demangled(std::string_view symbol);

/// `put` for `_Z3putPfif`. Any other name is returned as it is.
std::string demangled_base_name(const std::string& symbol);

}  // namespace plumbline
