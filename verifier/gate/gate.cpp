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

void check_files(const CheckOptions& options, const Toolchain* toolchain, Report& report) {
  Inputs inputs = read_inputs(options);
  BuildJudge builds(options, inputs.settings, toolchain, report);
  if (!options.keep.empty() && !builds.assembles(inputs)) fail("{}", kNothingToKeep);
  builds.add(inputs);
  builds.close();
  if (toolchain == nullptr) report_common_tools(report);
  // Freeing a library's images takes a tenth as long as reading them.
  for_each_in_order(inputs.artifacts.size(), options.jobs, [&](size_t index) {
    inputs.artifacts[index] = {};
    return Finish();
  });
}

}  // namespace

void report_common_tools(Report& report) {
  std::vector<Fingerprint> seen;
  for (const ReportArtifact& artifact : report.artifacts) {
    if (artifact.stage == report.artifacts.back().stage) add_once(seen, artifact.toolchain);
  }
  if (seen.size() == 1) report.toolchain = seen.front();
}

Report run_gate(const CheckOptions& options) {
  Report report;
  try {
    if (!options.manifest.empty()) report.manifest = options.manifest;
    std::optional<Toolchain> toolchain;
    if (!options.toolchain.empty())
      report.toolchain = toolchain.emplace(options.toolchain).fingerprint();
    const std::optional<Baseline> baseline = read_baseline(options);
    const auto check =
        std::ranges::any_of(options.files, folders::is_folder) ? check_folders : check_files;
    check(options, toolchain ? &*toolchain : nullptr, report);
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
