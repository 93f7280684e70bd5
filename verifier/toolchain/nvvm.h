#pragma once

#include <span>
#include <string>

namespace plumbline {

/// The PTX that the libnvvm at `library` makes of modules of NVVM IR. It is loaded into this
/// process. Throws Error with its log.
std::string compile_with_nvvm(const std::string& library, std::span<const std::string> modules,
                              std::span<const std::string> options);

}  // namespace plumbline
