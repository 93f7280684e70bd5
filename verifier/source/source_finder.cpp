#include "source/source_finder.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <functional>
#include <utility>

#include "model/chain.h"
#include "source/masking.h"
#include "source/repository.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline {
namespace {

/// A library's `core.py` or `tuple.h` is not the user's file of that name.
bool is_installed(std::string_view path) {
  constexpr auto kFolders =
      std::to_array<std::string_view>({"/site-packages/", "/dist-packages/", "/usr/include/",
                                       "/usr/local/cuda", "/rustc/", "/.cargo/registry/"});
  return std::ranges::any_of(kFolders, [&](std::string_view folder) {
    return path.find(folder) != std::string_view::npos;
  });
}

}  // namespace

SourceFinder::SourceFinder(std::string root, std::string listed_root,
                           std::vector<std::string> listed)
    : root_(std::move(root)), listed_root_(std::move(listed_root)), listed_(std::move(listed)) {
  std::ranges::stable_sort(listed_, std::greater(), &std::string::size);
}

std::vector<std::string> SourceFinder::candidates(const std::string& path) const {
  std::vector<std::string> paths;
  const auto add = [&](const std::string& root, const std::string& end) {
    if (end.find('/') != std::string::npos || !is_installed(path))
      paths.push_back(path_under(root, end));
  };
  for (const std::string& source : listed_) {
    if (share_trailing_components(source, path)) add(listed_root_, source);
  }
  if (!root_.empty()) {
    size_t start = path.starts_with('/') ? 1 : 0;
    do {
      add(root_, path.substr(start));
      start = path.find('/', start) + 1;
    } while (start != 0);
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
