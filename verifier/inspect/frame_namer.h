#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "manifest/anchors.h"
#include "source/source_finder.h"

namespace plumbline {

/// Chooses how a snapshot writes each frame: as an anchor where one resolves to it, else as an
/// object. It never writes an absolute path.
class FrameNamer {
 public:
  /// `root` is the directory that the manifest's sources will be relative to.
  FrameNamer(std::span<const Artifact* const> artifacts, const std::string& root,
             const std::string& source_root);

  const FramePattern& pattern_for(const Frame& frame);
  ChainPattern pattern_for(const Chain* chain);
  /// For a frame that stands so many lines after the one that it is tied to.
  FramePattern pattern_after(const Frame& frame, uint32_t lines);
  /// A bare row names no function, so its anchor takes the one that the source has there.
  FramePattern pattern_for_row(const Frame& row);
  /// A row as an anchor, but nothing where no anchor resolves to the line.
  std::optional<FramePattern> anchor_for_row(const Frame& row);

  /// The sources that an anchor uses.
  std::vector<std::string> sources() const { return {used_.begin(), used_.end()}; }
  /// Files whose frames could have no anchors, because they are missing or far from the root.
  const std::vector<std::string>& unlisted_files() const { return unlisted_; }

 private:
  void add_file(const std::string& path, const std::string& root);
  std::string shortest_distinct_end(const std::string& path) const;
  std::optional<FramePattern> anchored(const std::string& function, const Frame& frame,
                                       uint32_t line);
  FramePattern choose_pattern(const Frame& frame);

  SourceFinder finder_;
  std::set<std::string> paths_;
  Anchors anchors_;
  /// The files that anchors may use, by their names in `sources` and by their paths in artifacts.
  std::map<std::string, const SourceFile*> listed_;
  std::map<std::string, std::string> names_;
  std::vector<std::string> unlisted_;
  std::set<std::string> used_;
  std::map<std::tuple<const Subprogram*, const SourcePath*, uint32_t>, FramePattern> patterns_;
};

}  // namespace plumbline
