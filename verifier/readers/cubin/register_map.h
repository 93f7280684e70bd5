#pragma once

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"

namespace plumbline::cubin {

/// From `.nv_debug_info_reg_sass` and the types beside it, gives each function the places of the
/// registers that its variables name, and those variables the widths. A map that cannot be read, or
/// lacks a function, is an irregularity.
void add_register_map(const ElfImage& image, Artifact& artifact, size_t jobs);

}  // namespace plumbline::cubin
