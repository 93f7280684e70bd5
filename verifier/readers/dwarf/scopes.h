#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "model/artifact.h"
#include "readers/dwarf/dies.h"

namespace plumbline::dwarf {

/// The file with this number in the line program at this offset, or null.
using FileTable = std::function<const SourcePath*(uint64_t line_program, uint64_t number)>;

/// Gives each function that has a DIE its subprogram, signature, variables and scopes, and
/// the mode kFull. `functions` are by address.
void add_scopes(const Dies& dies, const FileTable& files,
                const std::map<uint64_t, Function*>& functions, LocationPool& pool);

}  // namespace plumbline::dwarf
