#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/overwrite.h"
#include "step/arguments.h"
#include "step/core_file.h"
#include "support/output.h"

namespace plumbline::cli {
namespace {

/// A core file is no text, so it replaces only another.
void require_core_place(const std::string& path, const CheckOptions& options) {
  if (!has_content_to_lose(path)) return require_replaceable(path, options);
  if (!step::is_core_file(MappedFile(path, SIZE_MAX).bytes()))
    fail("{}: the core file would replace a file that is none", path);
}

void require_step_places(const step::StepOptions& options, const Output& output) {
  std::vector<std::string> inputs =
      within("--args", [&] { return step::array_paths(options.arguments); });
  inputs.push_back(options.expect);
  std::vector<std::string> outputs;
  if (!options.record.empty()) outputs.push_back(options.record);
  require_places(output, options.check, outputs);
  for (const Output& one : output.all()) outputs.push_back(one.path);
  for (const std::string& path : outputs) {
    require_distinct(path, inputs);
    if (!path.empty() && path == options.core) fail("{}: two outputs would go there", path);
  }
  if (!options.core.empty()) require_core_place(options.core, options.check);
}

}  // namespace

int run_step(step::StepOptions options, const std::optional<std::string>& config,
             const Output& output) {
  if (options.expect.empty() && (output.format != "text" || !output.extras.empty()))
    fail("a report needs --expect; without it, step prints text");
  require_step_places(options, output);
  options.check.with_locations = output.has_format("json") || output.has_format("html");
  step::StepResult result = step::run_step(options);
  result.report.config = config;
  if (!options.expect.empty()) return emit_report(result.report, output);
  if (!result.listing.empty() || result.report.errors.empty()) emit(output.path, result.listing);
  for (const std::string& error : result.report.errors) complain("error", error);
  if (result.report.errors.empty()) return kPassed;
  return result.has_trapped ? kFindings : kCouldNotCheck;
}

}  // namespace plumbline::cli
