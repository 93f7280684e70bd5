#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "inspect/diff_functions.h"

namespace plumbline {

/// Pairs builds that share a kernel: by their paths below the two folders, else by how alike their
/// code is. Throws Error.
std::vector<std::pair<size_t, size_t>> find_partners(const std::vector<DiffBuild>& base,
                                                     const std::vector<DiffBuild>& head,
                                                     const DiffOptions& options);

}  // namespace plumbline
