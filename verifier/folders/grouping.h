#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "folders/found_build.h"

/// Which files are stages of one build. What they hold decides, and then how near they lie.
namespace plumbline::folders {

/// What grouping needs of a file, so that a folder's files need not all stay in memory.
struct Synopsis {
  struct Definition {
    std::string symbol;
    /// As hash_of_ptx.
    std::optional<size_t> ptx;
  };

  std::string path;
  Stage stage = Stage::kBytecode;
  std::string arch;
  Mode mode = Mode::kNone;
  bool has_kernel = false;
  /// The file's kernels; if it has none, all its functions. By rising symbol.
  std::vector<Definition> definitions;
  /// The functions that it calls and does not define.
  std::vector<std::string> callees;
  /// A hash of each file's name and line, rising.
  std::vector<size_t> lines;
};

Synopsis synopsis_of(const Artifact& artifact);

/// A build for each file that nothing was made from, with all that it was made from. Every file is
/// in one at least.
std::vector<FoundBuild> group_stages(const std::vector<Synopsis>& files);

/// From 0 to 1: how many of the items both lists have. They are rising.
double overlap_of(const std::vector<size_t>& left, const std::vector<size_t>& right);

}  // namespace plumbline::folders
