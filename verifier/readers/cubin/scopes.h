#pragma once

#include <cstdint>
#include <map>

#include "model/artifact.h"
#include "readers/cubin/dies.h"
#include "readers/cubin/line_program.h"

namespace plumbline::cubin {

/// Gives each function that has a DIE its subprogram, its inlined scopes and the mode kFull.
/// `functions` are by address.
void add_scopes(const Dies& dies, const LineTable& lines,
                const std::map<uint64_t, Function*>& functions, LocationPool& pool);

}  // namespace plumbline::cubin
