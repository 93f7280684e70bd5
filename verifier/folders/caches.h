#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "folders/found_build.h"
#include "toolchain/provenance.h"

/// What the caches of front ends, and CMake, write beside GPU code.
namespace plumbline::folders {

/// Whether Triton or Warp gives a folder this name until it is complete.
bool is_being_written(std::string_view name);

/// The build that `__grp__NAME.json` stands for; nothing for any other file, and for a build that
/// is not for NVIDIA's GPUs. Throws Error if it is damaged.
std::optional<FoundBuild> triton_entry(const std::string& path);

bool is_in_warp_entry(std::string_view path);

/// Whether a cache has it under a name that comes from a hash, so that no other file has that name.
bool is_generated_source(std::string_view path);

struct CMakeTree {
  /// With its last slash.
  std::string folder;
  std::string nvcc_version;
};

/// From `CMakeFiles/3.25.1/CMakeCUDACompiler.cmake`; nothing for any other file. Throws Error.
std::optional<CMakeTree> cmake_tree_of(const std::string& path);

/// Whether the build's front end writes debug information only on request, and keeps other builds
/// beside.
bool may_lack_debug_info(const FoundBuild& build);

/// What the user has stated, and what was recorded of the build. Throws Error if these disagree.
Provenance makers_of(const FoundBuild& build, const std::deque<Artifact>& artifacts,
                     Provenance stated);

}  // namespace plumbline::folders
