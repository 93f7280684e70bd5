#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/snapshot_changes.h"
#include "manifest/manifest.h"

namespace plumbline {

struct SnapshotOptions {
  std::vector<std::string> files;
  /// Where the manifest will be written.
  std::string output;
  std::string source_root;
  std::vector<std::string> kernels;
  bool accepts_loss = false;
};

struct Snapshot {
  Manifest manifest;
  /// What a reviewer should know: sources without anchors, and entries that had to be relaxed.
  std::vector<std::string> remarks;
  /// Against the manifest that it is to replace.
  std::optional<SnapshotChanges> changes;
};

/// A manifest of each kernel's earliest stage that holds for all the files. It has what a person
/// wrote into the one at the output.
Snapshot take_snapshot(const SnapshotOptions& options);

}  // namespace plumbline
