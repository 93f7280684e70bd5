#include "source/repository.h"

#include <filesystem>

namespace plumbline {

namespace fs = std::filesystem;

std::string repository_root() {
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  return here;
}

std::optional<std::string> path_inside(const std::string& folder, const std::string& path) {
  std::error_code ignored;
  const fs::path relative =
      fs::canonical(path, ignored).lexically_relative(fs::canonical(folder, ignored));
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative.string();
}

}  // namespace plumbline
