#include "folders/walk.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "folders/caches.h"
#include "model/chain.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::folders {
namespace {

namespace fs = std::filesystem;

constexpr size_t kFileLimit = 1'000'000;
constexpr auto kHistories = std::to_array<std::string_view>({".git", ".hg", ".svn"});

bool is_environment(const std::string& folder) {
  std::error_code ignored;
  return fs::exists(path_under(folder, "pyvenv.cfg"), ignored) ||
         fs::exists(path_under(folder, "conda-meta"), ignored);
}

std::string with_errno(const std::string& path) {
  return fmt::format("{}: {}", path, std::generic_category().message(errno));
}

bool holds(const fs::path& outer, const fs::path& inner) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

bool is_named_as_gpu_code(std::string_view path) {
  constexpr auto kSuffixes =
      std::to_array<std::string_view>({".cubin", ".fatbin", ".ptx", ".tileirbc"});
  return std::ranges::any_of(kSuffixes, [&](std::string_view end) { return path.ends_with(end); });
}

std::vector<std::string> Walk::files_below(const std::string& root) {
  visit_folder(root);
  // Last, so that a file goes by its own name.
  while (!links_.empty()) {
    for (const std::string& link : std::exchange(links_, {})) follow(link, root);
  }
  return std::exchange(files_, {});
}

void Walk::visit(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return errors_.push_back(with_errno(path));
  if (!seen_.emplace(status.st_dev, status.st_ino).second) return;
  if (seen_.size() > kFileLimit) fail("{}: more files than the limit of {}", path, kFileLimit);
  if (S_ISREG(status.st_mode)) return files_.push_back(path);
  if (!S_ISDIR(status.st_mode)) {
    if (is_named_as_gpu_code(path)) errors_.push_back(path + ": not a regular file");
  } else if (is_environment(path)) {
    omissions_.push_back({Gap::kFolderPassedOver, path, "it holds installed packages"});
  } else if (is_being_written(base_name(path))) {
    omissions_.push_back({Gap::kEntryUnfinished, path, "its compiler has not finished it"});
  } else if (!contains(kHistories, base_name(path))) {
    visit_folder(path);
  }
}

void Walk::visit_folder(const std::string& path) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator at(path, error); !error && at != fs::directory_iterator();
       at.increment(error))
    entries.push_back(*at);
  if (error) errors_.push_back(fmt::format("{}: {}", path, error.message()));
  std::ranges::sort(entries, {}, [](const auto& one) -> auto& { return one.path().native(); });
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_symlink(error)) {
      links_.push_back(entry.path());
    } else {
      visit(entry.path());
    }
  }
}

void Walk::follow(const std::string& link, const std::string& root) {
  std::error_code error;
  std::error_code ignored;
  const fs::path target = fs::canonical(link, error);
  const bool loops =
      error == std::errc::too_many_symbolic_link_levels ||
      (!error && (holds(target, fs::canonical(root, ignored)) ||
                  holds(target, fs::canonical(fs::path(link).parent_path(), ignored))));
  if (error && (is_named_as_gpu_code(link) || error == std::errc::permission_denied)) {
    errors_.push_back(fmt::format("{}: {}", link, error.message()));
  } else if (error || loops) {
    omissions_.push_back({Gap::kLinkNotFollowed, link, loops ? "it loops" : "it leads to nothing"});
  } else {
    visit(link);
  }
}

}  // namespace plumbline::folders
