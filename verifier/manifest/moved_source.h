#pragma once

#include <optional>
#include <set>
#include <string>

namespace plumbline {

/// Where the source `name` under `root` has gone, relative to `root`: the one file nearby or in the
/// repository that defines most of `functions`, with the same name if any has. Nothing if there is
/// none. Throws Error if there are two.
std::optional<std::string> find_moved_source(const std::string& root, const std::string& name,
                                             const std::set<std::string>& functions);

}  // namespace plumbline
