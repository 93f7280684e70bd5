#include "cli/overwrite.h"

#include <algorithm>
#include <filesystem>
#include <functional>

#include "cli/config.h"
#include "cli/earlier_reports.h"
#include "readers/precious_file.h"
#include "readers/read_file.h"
#include "report/report.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "support/output.h"

namespace plumbline::cli {
namespace {

/// The run itself reports an input that cannot be read.
bool holds_if_readable(const std::function<bool()>& test) {
  try {
    return test();
  } catch (const Error&) {
    return false;
  }
}

/// A source may have any suffix. Its base name decides, as the checkout may have moved.
bool is_named_as_source(const std::string& output, const CheckOptions& options) {
  const std::string name = std::filesystem::canonical(output).filename();
  const auto is_that_source = [&](const std::string& source) {
    return base_name(source) == name || base_name(source) == base_name(output);
  };
  const auto manifest_names_it = [&] {
    return std::ranges::any_of(
        JsonInput::parse(read_text_file(options.manifest)).strings_at("sources"), is_that_source);
  };
  if (!options.manifest.empty() && holds_if_readable(manifest_names_it)) return true;
  return std::ranges::any_of(options.files, [&](const std::string& file) {
    return holds_if_readable([&] {
      return std::ranges::any_of(
          read_selected(file, {.kernels = options.kernels, .jobs = options.jobs}, options.archs),
          [&](const Artifact& artifact) {
            return std::ranges::any_of(artifact.locations.normal_paths(), is_that_source);
          });
    });
  });
}

}  // namespace

std::vector<std::string> inputs_of(const CheckOptions& options) {
  std::vector<std::string> inputs = options.files;
  inputs.insert(inputs.end(), options.limitation_files.begin(), options.limitation_files.end());
  inputs.insert(inputs.end(), {options.manifest, options.baseline, options.toolchain});
  return inputs;
}

void require_replaceable(const std::string& output, const CheckOptions& options) {
  if (is_standard_output(output)) return;
  require_distinct(output, inputs_of(options));
  // This is the usual case, and it needs no second look at the inputs.
  if (format_of_report(output)) return;
  require_no_gpu_code(output);
  require_no_source(output);
  if (!has_content_to_lose(output)) return;
  if (base_name(output) == kConfigName)
    fail("{}: the output would replace a configuration", output);
  if (is_named_as_source(output, options))
    fail("{}: the output would replace a source file", output);
}

bool looks_like_report_to_merge(const std::string& output, bool is_format_given) {
  if (format_of_report(output) != "json") return false;
  if (!is_format_given && output.ends_with(".json")) return true;
  return holds_if_readable([&] {
    const Report saved = read_report(output);
    return saved.matrix && saved.matrix->shards > 1;
  });
}

}  // namespace plumbline::cli
