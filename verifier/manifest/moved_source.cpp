#include "manifest/moved_source.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "model/chain.h"
#include "source/masking.h"
#include "source/source_file.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr size_t kEntriesSearched = 200'000;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// The repository; else the folder that held both the root and the source.
fs::path area_around(const fs::path& root, const fs::path& old) {
  for (fs::path folder = root; folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_there(folder / ".git")) return folder;
  }
  fs::path area;
  for (auto ours = root.begin(), theirs = old.begin();
       ours != root.end() && theirs != old.end() && *ours == *theirs; ++ours, ++theirs)
    area /= *ours;
  return area;
}

std::vector<fs::path> files_like(const fs::path& old, const fs::path& area) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator at(area, fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0;
       !error && at != fs::recursive_directory_iterator() && seen < kEntriesSearched;
       at.increment(error), ++seen) {
    const fs::path& path = at->path();
    std::error_code ignored;
    if (!at->is_directory(ignored)) {
      if (path.extension() == old.extension() && at->is_regular_file(ignored))
        files.push_back(path);
    } else if (path.filename().native().starts_with('.') || is_there(path / "pyvenv.cfg")) {
      at.disable_recursion_pending();
    }
  }
  std::ranges::sort(files);
  return files;
}

size_t functions_defined(const fs::path& path, const std::set<std::string>& functions) {
  try {
    const SourceFile file(path, read_text_file(path));
    return std::ranges::count_if(functions, [&](const std::string& function) {
      return file.text().find(plain_function_name(function)) != std::string::npos &&
             !file.lines_of(function).empty();
    });
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace

std::optional<std::string> find_moved_source(const std::string& root, const std::string& name,
                                             const std::set<std::string>& functions) {
  // No function is found in such a file, and every program of the repository would be read for it.
  if (language_of(name) == Language::kUnknown) return std::nullopt;
  const fs::path base = fs::weakly_canonical(fs::absolute(root.empty() ? "." : root));
  const fs::path old = (base / name).lexically_normal();
  const std::vector<fs::path> files = files_like(old, area_around(base, old));
  for (const bool keeps_name : {true, false}) {
    std::map<size_t, std::vector<fs::path>> by_count;
    for (const fs::path& file : files) {
      if ((file.filename() == old.filename()) == keeps_name)
        by_count[functions_defined(file, functions)].push_back(file);
    }
    by_count.erase(0);
    if (by_count.empty()) continue;
    const std::vector<fs::path>& best = by_count.rbegin()->second;
    if (best.size() > 1)
      fail("{} is gone, and may now be {} or {}", name, best[0].native(), best[1].native());
    return best.front().lexically_relative(base);
  }
  return std::nullopt;
}

}  // namespace plumbline
