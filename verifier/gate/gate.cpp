#include "gate/gate.h"

#include <algorithm>

#include "folders/survey.h"
#include "gate/build_judge.h"
#include "gate/conclusion.h"
#include "gate/folder_check.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

void check_files(const CheckOptions& options, const Toolchain* toolchain, Report& report,
                 std::shared_ptr<const void>* last_build) {
  if (options.files.empty()) fail("no file to check");
  const Settings settings = read_settings(options);
  PartReader parts(options);
  Demands demands(options);
  BuildJudge builds(options, settings, toolchain, report);
  const auto part = std::make_shared<BuildInputs>();
  do {
    // Freeing a library's images takes a tenth as long as reading them.
    for_each_in_order(part->artifacts.size(), options.jobs, [&](size_t index) {
      part->artifacts[index] = {};
      return Finish();
    });
    *part = parts.next();
    demands.add(*part);
    if (parts.is_done()) demands.require_met();
    if (!options.keep.empty() && !builds.assembles(*part)) fail("{}", kNothingToKeep);
    builds.add(*part);
  } while (!parts.is_done());
  builds.close();
  if (toolchain == nullptr) report_common_tools(report);
  if (last_build != nullptr) *last_build = part;
}

}  // namespace

void report_common_tools(Report& report) {
  std::vector<Fingerprint> seen;
  for (const ReportArtifact& artifact : report.artifacts) {
    if (artifact.stage == report.artifacts.back().stage) add_once(seen, artifact.toolchain);
  }
  if (seen.size() == 1) report.toolchain = seen.front();
}

Report run_gate(const CheckOptions& options, std::shared_ptr<const void>* last_build) {
  Report report;
  try {
    if (!options.manifest.empty()) report.manifest = options.manifest;
    std::optional<Toolchain> toolchain;
    if (!options.toolchain.empty())
      report.toolchain = toolchain.emplace(options.toolchain).fingerprint();
    const std::optional<Baseline> baseline = read_baseline(options);
    const Toolchain* chosen = toolchain ? &*toolchain : nullptr;
    if (std::ranges::any_of(options.files, folders::is_folder)) {
      check_folders(options, chosen, report);
    } else {
      check_files(options, chosen, report, last_build);
    }
    conclude(report, baseline, options);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    report.errors.emplace_back(error.what());
    decide(report, {options.fail_on_warning});
  }
  return report;
}

}  // namespace plumbline
