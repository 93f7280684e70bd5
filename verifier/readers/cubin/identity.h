#pragma once

#include <string>
#include <vector>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"

/// What a cubin says about itself.
namespace plumbline::cubin {

/// Before it, instructions are not 16 bytes long.
constexpr uint32_t kOldestArchitecture = 70;

/// "sm_120a". Throws Error for an ABI or an instruction encoding that is not known.
std::string architecture_of(const ElfImage& image);

/// ptxas, and nvlink if it is linked. A cubin never names its tileiras or libnvvm.
std::vector<Tool> tools_of(const ElfImage& image);

}  // namespace plumbline::cubin
