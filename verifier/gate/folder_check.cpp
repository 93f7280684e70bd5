#include "gate/folder_check.h"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "folders/caches.h"
#include "folders/survey.h"
#include "gate/build_judge.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {
namespace {

using folders::FoundBuild;

/// A larger build has all the threads to itself.
constexpr size_t kSmallBuildLimit = 2 * kMebibyte;
constexpr size_t kBuildsReadAhead = 4;

bool is_small(const FoundBuild& build) {
  uintmax_t bytes = 0;
  std::error_code is_unknown;
  for (const std::string& file : build.files) bytes += std::filesystem::file_size(file, is_unknown);
  return bytes <= kSmallBuildLimit;
}

CheckOptions quiet(CheckOptions options, size_t jobs) {
  options.progress = nullptr;
  options.jobs = jobs;
  return options;
}

class FolderCheck {
 public:
  FolderCheck(const CheckOptions& options, const Toolchain* toolchain, Report& report)
      : options_(options),
        reading_(quiet(options, 1)),
        judging_(reading_),
        toolchain_(toolchain),
        report_(report),
        settings_(read_settings(options)),
        builds_(judging_, settings_, toolchain, report),
        demands_(options) {}

  void run() {
    for (const std::string& arch : options_.archs) require_arch_name(arch);
    folders::Survey survey = folders::survey(options_.files, options_.jobs, options_.progress);
    for (const folders::SurveyedFolder& folder : survey.folders)
      report_.folders.push_back({folder.path, {}, folder.other_files});
    report_.errors = std::move(survey.errors);
    builds_.judge().sources().set_generated(std::move(survey.generated_sources));
    builds_.judge().ledger().note(survey.passed_over, std::nullopt);
    if (!survey.given_files.empty())
      prepare({.files = survey.given_files, .folder = survey.folders.size()})();
    const std::vector<FoundBuild>& found = survey.builds;
    // Assemblers are started from the main thread, which handles the signals.
    const size_t jobs = toolchain_ != nullptr ? 1 : options_.jobs;
    const auto work = [&](size_t index) -> Finish {
      return [&, index, finish = prepare(found[index])] {
        finish();
        if (options_.progress) options_.progress(index + 1, found.size(), "builds checked");
      };
    };
    for_each_in_order(found.size(), jobs, work, kBuildsReadAhead);
    conclude();
  }

 private:
  Finish prepare(const FoundBuild& build) {
    try {
      std::shared_ptr<const BuildInputs> inputs;
      if (toolchain_ == nullptr && is_small(build))
        inputs = std::make_shared<const BuildInputs>(read_build(build.files, reading_));
      return [this, build, inputs] {
        judging_.jobs = inputs != nullptr ? 1 : options_.jobs;
        try {
          inputs != nullptr ? add(build, *inputs) : add(build, read_build(build.files, judging_));
        } catch (const Error& error) {
          add_once(report_.errors, {error.what()});
        }
      };
    } catch (const Error& error) {
      return [this, reason = std::string(error.what())] { add_once(report_.errors, reason); };
    }
  }

  void add(const FoundBuild& build, const BuildInputs& inputs) {
    demands_.add(inputs);
    Ledger& ledger = builds_.judge().ledger();
    ReportFolder* folder =
        build.folder < report_.folders.size() ? &report_.folders[build.folder] : nullptr;
    const auto any_function = [&](const auto& test) {
      return std::ranges::any_of(inputs.artifacts, [&](const Artifact& artifact) {
        return std::ranges::any_of(artifact.functions, test);
      });
    };
    const auto is_wanted = [&](const Function& function) {
      return options_.kernels.empty() ||
             std::ranges::any_of(options_.kernels,
                                 [&](const auto& name) { return function.is_named(name); });
    };
    if (!any_function(is_wanted)) {
      ledger.note(inputs.left_out, std::nullopt);
      if (any_function([](const Function& /*any*/) { return true; })) {
        ledger.note(Gap::kLeftOut, "the other functions", "--kernel leaves them out");
      } else if (folder != nullptr && inputs.left_out.empty()) {
        folder->other_files += build.files.size();
      }
      return;
    }
    if (folder != nullptr) ++folder->builds[std::string(build.cache)];
    const auto is_unlocated = [](const Artifact& one) { return one.mode == Mode::kNone; };
    if (folders::may_lack_debug_info(build) && !settings_.mode &&
        std::ranges::all_of(inputs.artifacts, is_unlocated)) {
      return ledger.note(Gap::kEntryUnlocated, build.files.back(),
                         fmt::format("{} built it without debug information", build.cache));
    }
    has_assembled_ = has_assembled_ || builds_.assembles(inputs);
    builds_.judge().set_makers(folders::makers_of(build, inputs.artifacts, settings_.stated));
    builds_.judge().start_build();
    builds_.add(inputs, build.shared);
  }

  void conclude() {
    if (report_.errors.empty()) demands_.require_met();
    if (!options_.keep.empty() && !has_assembled_) fail("{}", kNothingToKeep);
    if (!report_.artifacts.empty()) return builds_.close();
    if (!report_.errors.empty()) return;
    fail(
        "{}: no build has debug information; Warp needs config.lineinfo, CuPy the option "
        "-lineinfo, and the CuTe DSL CUTE_DSL_LINEINFO=1",
        abbreviate(join(options_.files, ", "), 200));
  }

  const CheckOptions& options_;
  const CheckOptions reading_;
  /// These options' `jobs` are those of the build in hand.
  CheckOptions judging_;
  const Toolchain* toolchain_;
  Report& report_;
  Settings settings_;
  BuildJudge builds_;
  Demands demands_;
  bool has_assembled_ = false;
};

}  // namespace

void check_folders(const CheckOptions& options, const Toolchain* toolchain, Report& report) {
  FolderCheck(options, toolchain, report).run();
}

}  // namespace plumbline
