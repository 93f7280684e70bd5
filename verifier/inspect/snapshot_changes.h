#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "manifest/manifest.h"

namespace plumbline {

/// What one snapshot promises of a function and the next does not, and the reverse.
struct PromiseChanges {
  std::vector<std::string> lost;
  /// Anchors whose code was edited, where a chain like theirs has taken their place.
  std::vector<std::string> edited;
  std::vector<std::string> gained;
};

struct SnapshotChanges {
  std::map<std::string, PromiseChanges> functions;
  /// The kinds of build, such as "ptx sm_90 line", that were pinned and are not given now.
  std::set<std::string> builds_not_given;
  /// The new one is of other kernels, or starts from another kind of build, so nothing is compared.
  bool is_replacement = false;

  bool has_loss() const;
  /// Printable lines, few enough for a screen.
  std::string text() const;
};

/// Both have only what a snapshot recorded.
SnapshotChanges compare_snapshots(const Manifest& old, const Manifest& fresh);

}  // namespace plumbline
