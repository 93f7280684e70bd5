#include "folders/survey.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "folders/caches.h"
#include "folders/grouping.h"
#include "folders/walk.h"
#include "readers/read_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace plumbline::folders {
namespace {

class Surveyor {
 public:
  Surveyor(Survey& survey, size_t jobs, const Progress& progress)
      : survey_(survey), jobs_(jobs), progress_(progress) {}

  void add_folder(const std::string& path, std::vector<std::string> files) && {
    const size_t first = survey_.builds.size();
    const size_t errors = survey_.errors.size();
    folder_ = &survey_.folders.emplace_back(path);
    take_triton_entries(files);
    for_each_in_order(files.size(), jobs_, [&](size_t index) -> Finish {
      return [&, index, finish = guarded([&] { return look_at(files[index]); })] {
        finish();
        if (progress_) progress_(index + 1, files.size(), "files looked at");
      };
    });
    std::ranges::move(group_stages(loose_), std::back_inserter(survey_.builds));
    const std::span<FoundBuild> found = std::span(survey_.builds).subspan(first);
    std::ranges::for_each(found, [&](FoundBuild& build) { complete(build); });
    std::ranges::stable_sort(found, {},
                             [](const FoundBuild& one) -> auto& { return one.files.front(); });
    if (found.empty() && survey_.errors.size() == errors) {
      survey_.errors.push_back(fmt::format("{}: the folder holds no GPU code{}; {}", path,
                                           has_unread_code_ ? " that can be checked" : "",
                                           kHowToKeepCode));
    }
  }

 private:
  /// One file that cannot be read hides no other.
  Finish guarded(const std::function<Finish()>& prepare) {
    try {
      return prepare();
    } catch (const Error& error) {
      return [this, reason = std::string(error.what())] { survey_.errors.push_back(reason); };
    }
  }

  /// Triton's groups say what belongs together, so they need not be read twice.
  void take_triton_entries(std::vector<std::string>& files) {
    std::set<std::string> taken;
    for (const std::string& path : files) {
      guarded([&]() -> Finish {
        return [&, entry = triton_entry(path)] {
          if (!entry) return;
          taken.insert(entry->files.begin(), entry->files.end());
          survey_.builds.push_back(*entry);
        };
      })();
    }
    std::erase_if(files, [&](const std::string& path) { return taken.contains(path); });
  }

  Finish pass_over(Gap gap, std::string what, std::string reason) {
    return [this, omission = Omission{gap, std::move(what), std::move(reason)}] {
      survey_.passed_over.push_back(omission);
      has_unread_code_ = true;
    };
  }

  Finish note_other_file(const std::string& path) {
    return [this, &path, tree = cmake_tree_of(path)] {
      ++folder_->other_files;
      if (tree) trees_.push_back(*tree);
      if (is_generated_source(path)) survey_.generated_sources.emplace(base_name(path), path);
    };
  }

  Finish look_at(const std::string& path) {
    using containers::Content;
    const MappedFile file(path, SIZE_MAX);
    const Content content = containers::content_of(file.bytes());
    if (content == Content::kUnreadable)
      return pass_over(Gap::kImageUnreadable, path, "it is bitcode, LTO IR or a thin archive");
    const containers::Listing listing = containers::list_images(path, file.bytes(), {});
    if (listing.is_stale) {
      return pass_over(Gap::kEntryStale, path,
                       fmt::format("the hash that {} recorded does not fit it", listing.cache));
    }
    if (listing.images.empty() && !listing.unread.empty()) {
      return pass_over(Gap::kImageUnreadable,
                       fmt::format("{} in {}", join(listing.unread, " and "), path),
                       "it cannot be read");
    }
    if (listing.images.empty() ||
        (content == Content::kOther && listing.cache.empty() && !is_named_as_gpu_code(path)))
      return note_other_file(path);
    if (content == Content::kContainer || !listing.cache.empty()) {
      return [this, &path, cache = listing.cache] {
        survey_.builds.push_back({.files = {path}, .cache = cache});
      };
    }
    Synopsis synopsis = synopsis_of(read_selected(path, {}, {}).front());
    if (synopsis.definitions.empty()) return note_other_file(path);
    return
        [this, synopsis = std::move(synopsis)]() mutable { loose_.push_back(std::move(synopsis)); };
  }

  void complete(FoundBuild& build) const {
    const std::string& path = build.files.front();
    build.folder = survey_.folders.size() - 1;
    std::error_code ignored;
    if (base_name(path).starts_with("wp_") &&
        is_in_warp_entry(std::filesystem::weakly_canonical(path, ignored).native()))
      build.cache = "Warp";
    size_t depth = 0;
    for (const CMakeTree& tree : trees_) {
      if (!build.cache.empty() || !path.starts_with(tree.folder) || tree.folder.size() < depth)
        continue;
      build.nvcc_version = tree.nvcc_version;
      depth = tree.folder.size();
    }
  }

  Survey& survey_;
  size_t jobs_;
  const Progress& progress_;
  SurveyedFolder* folder_ = nullptr;
  std::vector<Synopsis> loose_;
  std::vector<CMakeTree> trees_;
  bool has_unread_code_ = false;
};

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

Survey survey(std::span<const std::string> paths, size_t jobs, const Progress& progress) {
  Survey found;
  std::ranges::remove_copy_if(paths, std::back_inserter(found.given_files), is_folder);
  std::set<std::filesystem::path> roots;
  for (const std::string& path : paths) {
    if (!is_folder(path) || !roots.insert(std::filesystem::canonical(path)).second) continue;
    Walk walk(found.passed_over, found.errors);
    Surveyor(found, jobs, progress).add_folder(path, walk.files_below(path));
  }
  return found;
}

}  // namespace plumbline::folders
