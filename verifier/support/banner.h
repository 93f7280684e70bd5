#pragma once

#include <string>
#include <string_view>

namespace plumbline {

/// "13.4.92" from bytes that hold "Cuda compilation tools, release 13.4, V13.4.92"; else empty.
std::string version_in_banner(std::string_view bytes);

/// Three numbers with dots between, as NVIDIA's packages have them.
bool is_exact_version(std::string_view text);

}  // namespace plumbline
