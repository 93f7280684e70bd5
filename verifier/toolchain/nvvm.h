#pragma once

#include <span>
#include <string>
#include <string_view>

namespace plumbline {

/// The PTX, or with `-gen-lto` the LTO IR, that the libnvvm at `library` makes of modules of NVVM
/// IR. It is loaded into this process. What they need of `libdevice` is linked in. Throws Error
/// with its log.
std::string compile_with_nvvm(const std::string& library, std::span<const std::string> modules,
                              std::span<const std::string> options,
                              std::string_view libdevice = {});

/// The option that makes libnvvm compile for `arch`, such as `sm_100`.
std::string nvvm_arch_option(const std::string& arch);

/// The bitcode that comes with this libnvvm.
std::string libdevice_of(const std::string& library);

}  // namespace plumbline
