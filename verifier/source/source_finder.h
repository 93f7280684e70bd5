#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "source/source_file.h"

namespace plumbline {

/// Finds the files that artifacts name, which may have been built in another checkout. Threads may
/// call `find` and `obstacle` at any time.
class SourceFinder {
 public:
  /// `root` may be empty. `listed` are the paths of a manifest's sources, under `listed_root`.
  explicit SourceFinder(std::string root, std::string listed_root = "",
                        std::vector<std::string> listed = {});

  /// Tells it the file of a kernel, before any search. Where that lies under the root shows which
  /// folder of the build the root stands for.
  void add_kernel_file(const std::string& path);

  /// Tells it the sources that a cache holds, by their names, before any search. They come first.
  void set_generated(std::map<std::string, std::string> paths) { generated_ = std::move(paths); }

  /// Tries the listed source that ends as `path` does, then the longest end of `path` that is
  /// under the root, then `path` itself, which comes second if it lies outside those folders. Null
  /// if there is none. Only files named as source code are opened, so that an artifact cannot draw
  /// any other file into a report.
  const SourceFile* find(const std::string& path);
  /// Finds and scans a file that will be asked for, unless another thread has begun to. So threads
  /// that need the same files share the work, and do not wait for each other.
  void read_ahead(const std::string& path);
  /// Why `find` gave nothing though the file is there, such as its encoding; else empty.
  std::string obstacle(const std::string& path);

  /// Whether there is a root, and no file has been found under it.
  bool is_root_unused() const { return !root_.empty() && !has_used_root_; }

  /// Whether a file that was found is the user's own: no installed library's, and in the repository
  /// or under one of the roots.
  bool is_own(const SourceFile& file);

  /// For any file. Nothing if it lies outside, or belongs to an installed library.
  const std::optional<std::string>& path_in_repository(const std::string& path);

 private:
  struct Search {
    std::once_flag is_done;
    bool is_read_ahead = false;
    std::optional<SourceFile> file;
    std::string obstacle;
  };

  std::vector<std::string> candidates(const std::string& path) const;
  const Search& search(const std::string& path);

  std::string root_;
  std::string listed_root_;
  std::vector<std::string> listed_;
  std::map<std::string, std::string> generated_;
  std::set<std::string> kernel_files_;
  /// The folders of the build that the root stands for, each with its last slash.
  std::set<std::string> build_roots_;
  std::atomic<bool> has_used_root_ = false;
  std::mutex mutex_;
  std::unordered_map<std::string, Search> searches_;
  std::map<std::string, std::optional<std::string>> repository_paths_;
};

}  // namespace plumbline
