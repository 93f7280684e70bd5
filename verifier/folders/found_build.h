#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"

namespace plumbline::folders {

/// The files of one compilation, which are checked against each other.
struct FoundBuild {
  std::vector<std::string> files;
  /// The files among those that an earlier build has too, and answers for.
  std::vector<std::string> shared;
  /// "Triton", if it is an entry of that cache.
  std::string_view cache;
  /// As the cache records it.
  std::vector<Tool> front_ends;
  /// The version of the compiler that CMake has recorded for its tree.
  std::string nvcc_version;
  /// An index into Survey::folders.
  size_t folder = 0;
};

}  // namespace plumbline::folders
