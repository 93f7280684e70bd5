#include "source/source_finder.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <functional>
#include <utility>

#include "model/chain.h"
#include "source/libraries.h"
#include "source/masking.h"
#include "source/repository.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline {
namespace {

/// The longest first.
std::vector<std::string> ends_of(const std::string& path) {
  std::vector<std::string> ends;
  size_t start = path.starts_with('/') ? 1 : 0;
  do {
    ends.push_back(path.substr(start));
    start = path.find('/', start) + 1;
  } while (start != 0);
  return ends;
}

}  // namespace

SourceFinder::SourceFinder(std::string root, std::string listed_root,
                           std::vector<std::string> listed)
    : root_(std::move(root)), listed_root_(std::move(listed_root)), listed_(std::move(listed)) {
  std::ranges::stable_sort(listed_, std::greater(), &std::string::size);
}

void SourceFinder::add_kernel_file(const std::string& path) {
  if (root_.empty() || path.size() >= PATH_MAX || is_installed(path) ||
      !kernel_files_.insert(path).second)
    return;
  for (const std::string& end : ends_of(path)) {
    if (access(path_under(root_, end).c_str(), F_OK) != 0) continue;
    build_roots_.insert(path.substr(0, path.size() - end.size()));
    return;
  }
}

std::vector<std::string> SourceFinder::candidates(const std::string& path) const {
  std::vector<std::string> paths;
  if (const auto cached = generated_.find(std::string(base_name(path))); cached != generated_.end())
    paths.push_back(cached->second);
  const auto add = [&](const std::string& root, const std::string& end) {
    if (end.find('/') != std::string::npos || !is_installed(path))
      paths.push_back(path_under(root, end));
  };
  for (const std::string& source : listed_) {
    if (share_trailing_components(source, path)) add(listed_root_, source);
  }
  // Another project's utils.cuh is not this one's.
  const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder); };
  if (!build_roots_.empty() && path.starts_with('/') &&
      std::ranges::none_of(build_roots_, holds_it))
    paths.push_back(path);
  if (!root_.empty()) {
    for (const std::string& end : ends_of(path)) add(root_, end);
  }
  paths.push_back(path);
  return paths;
}

const SourceFinder::Search& SourceFinder::search(const std::string& path) {
  std::unique_lock lock(mutex_);
  Search& search = searches_[path];
  lock.unlock();
  std::call_once(search.is_done, [&] {
    if (language_of(path) == Language::kUnknown || path.size() >= PATH_MAX) return;
    for (const std::string& candidate : candidates(path)) {
      if (access(candidate.c_str(), F_OK) != 0) continue;
      try {
        search.file.emplace(candidate, read_text_file(candidate));
        if (is_root_unused() && (candidate != path || path_inside(root_, path)))
          has_used_root_ = true;
        return;
      } catch (const Error& error) {
        if (search.obstacle.empty()) search.obstacle = error.what();
      }
    }
  });
  return search;
}

const SourceFile* SourceFinder::find(const std::string& path) {
  const std::optional<SourceFile>& file = search(path).file;
  return file ? &*file : nullptr;
}

void SourceFinder::read_ahead(const std::string& path) {
  std::unique_lock lock(mutex_);
  if (std::exchange(searches_[path].is_read_ahead, true)) return;
  lock.unlock();
  if (const SourceFile* file = find(path)) file->functions();
}

std::string SourceFinder::obstacle(const std::string& path) {
  return search(path).obstacle;
}

bool SourceFinder::is_own(const SourceFile& file) {
  return path_in_repository(file.path()) ||
         (!is_installed(file.path()) &&
          (path_inside(root_, file.path()) || path_inside(listed_root_, file.path())));
}

const std::optional<std::string>& SourceFinder::path_in_repository(const std::string& path) {
  const auto [entry, is_new] = repository_paths_.try_emplace(path);
  if (is_new && !is_installed(path)) entry->second = path_inside(repository_root(), path);
  return entry->second;
}

}  // namespace plumbline
