#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "folders/found_build.h"
#include "rules/gap.h"
#include "support/progress.h"

namespace plumbline::folders {

struct SurveyedFolder {
  std::string path;
  /// The number of files with no GPU code.
  size_t other_files = 0;
};

/// The GPU code that some folders hold.
struct Survey {
  /// The paths that are no folders.
  std::vector<std::string> given_files;
  std::vector<SurveyedFolder> folders;
  std::vector<FoundBuild> builds;
  /// The paths of the sources that caches hold, by their names.
  std::map<std::string, std::string> generated_sources;
  Omissions passed_over;
  /// What could not be read, and the folders with no GPU code, a line each.
  std::vector<std::string> errors;
};

bool is_folder(const std::string& path);

/// Throws Error only past a limit.
Survey survey(std::span<const std::string> paths, size_t jobs, const Progress& progress);

/// How to have a compiler keep its GPU code, with debug information.
inline constexpr std::string_view kHowToKeepCode =
    "give a build tree, or the cache that TRITON_CACHE_DIR, TORCHINDUCTOR_CACHE_DIR, "
    "WARP_CACHE_PATH, CUPY_CACHE_DIR or CUTE_DSL_CACHE_DIR names while your kernels compile; keep "
    "cuTile's bytecode with CUDA_TILE_DUMP_BYTECODE=DIR";

}  // namespace plumbline::folders
