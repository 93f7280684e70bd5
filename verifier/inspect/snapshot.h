#pragma once

#include <string>
#include <vector>

#include "manifest/manifest.h"

namespace plumbline {

struct SnapshotOptions {
  std::vector<std::string> files;
  /// Where the manifest will be written.
  std::string output;
  std::string source_root;
  std::vector<std::string> kernels;
};

struct Snapshot {
  Manifest manifest;
  /// What a reviewer should know: sources without anchors, and entries that had to be relaxed.
  std::vector<std::string> remarks;
};

/// A manifest of each kernel's earliest stage that holds for all the files.
Snapshot take_snapshot(const SnapshotOptions& options);

}  // namespace plumbline
