#pragma once

#include <string>
#include <vector>

#include "toolchain/fingerprint.h"

/// NVIDIA's tools in the user's cache, one folder for each component and exact version.
namespace plumbline {

/// `plumbline/toolchains` under `XDG_CACHE_HOME`, or under `~/.cache`.
std::string cache_directory();

/// For pip.
std::string requirement_of(Component component, const std::string& version);

/// Where the component's program or library is, once installed.
std::string cached_file(Component component, const std::string& version);
bool is_cached(Component component, const std::string& version);
std::vector<std::string> cached_versions(Component component);

/// Fetches NVIDIA's package with pip unless it is there, with progress on standard error. The
/// folder appears whole or not at all, and concurrent runs fetch it once.
void install_component(Component component, const std::string& version);

}  // namespace plumbline
