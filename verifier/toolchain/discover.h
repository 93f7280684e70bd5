#pragma once

#include <string>
#include <vector>

namespace plumbline {

struct FoundAssembler {
  std::string path;
  /// "PATH", "CUDA_HOME" or "Python"; the first, if there are several.
  std::string found_by;
};

/// Each tileiras on PATH, under a variable that names a CUDA root, and in the Python environment.
std::vector<FoundAssembler> assemblers_on_this_machine();

}  // namespace plumbline
