#pragma once

#include <set>
#include <string>
#include <vector>

#include "inspect/diff.h"
#include "report/fault_changes.h"
#include "source/source_finder.h"

namespace plumbline {

/// One build of one side.
struct DiffBuild {
  std::vector<std::string> files;
  FindingList findings;
  /// The tools that made it, with their versions.
  std::vector<Maker> makers;
  /// The architecture of the last stage, with no suffix.
  std::string arch;
  Mode mode = Mode::kNone;
  /// Source names; of its other functions, if it has no kernel.
  std::set<std::string> kernels;
  std::set<std::string> symbols;
};

/// Pairs the functions of two builds, and adds what each has lost and gained to `diff`. Throws
/// Error if a file cannot be read; if `is_alone`, also if there is nothing to compare.
void compare_functions(const DiffBuild& base_build, const DiffBuild& head_build,
                       const DiffOptions& options, bool is_alone, SourceFinder& sources,
                       BuildDiff& diff);

}  // namespace plumbline
