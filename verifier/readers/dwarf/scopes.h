#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "model/artifact.h"
#include "readers/dwarf/dies.h"

namespace plumbline::dwarf {

/// The file with this number in the line program at this offset, or null.
using FileTable = std::function<const SourcePath*(uint64_t line_program, uint64_t number)>;

/// Says what the code has at the place that an expression names. `function` is null for a global,
/// and `linkage_name` may be empty.
using StorageFinder = std::function<void(const Function* function, const Variable& variable,
                                         std::string_view linkage_name, Storage& storage)>;

/// Gives each function that has a DIE its subprogram, signature, scopes and variables, and the mode
/// kFull. `functions` are by address. The variables are taken out of `dies`.
void add_scopes(Dies& dies, const FileTable& files, const StorageFinder& find_storage,
                const std::map<uint64_t, Function*>& functions, Artifact& artifact);

}  // namespace plumbline::dwarf
