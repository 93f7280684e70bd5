#pragma once

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"

namespace plumbline::cubin {

/// Gives each function the places of the registers that its variables name, and those variables
/// the widths. A map that cannot be read is an irregularity.
void add_register_maps(const ElfImage& image, Artifact& artifact);

}  // namespace plumbline::cubin
