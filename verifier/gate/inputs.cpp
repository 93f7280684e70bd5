#include "gate/inputs.h"

#include <algorithm>
#include <filesystem>

#include "gate/severities.h"
#include "gate/stages.h"
#include "readers/read_file.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

void require_valid(const CheckOptions& options) {
  for (const auto& [rule, severity] : options.severities) require_severity(rule, severity);
  if (!options.mode.empty() && !parse_mode(options.mode)) {
    fail("--mode: \"{}\" is not none, line or full", options.mode);
  }
  if (!options.source_root.empty() && !std::filesystem::is_directory(options.source_root)) {
    fail("{}: the source root is not a directory", options.source_root);
  }
}

void read_artifacts(const CheckOptions& options, std::span<const std::string> kernels,
                    Inputs& inputs) {
  inputs.artifacts.clear();
  inputs.left_out.clear();
  std::vector<FileContents> files = read_files(
      options.files, {options.cross_check, kernels, options.jobs, options.progress}, options.archs);
  std::vector<std::string> archs_given;
  for (size_t index = 0; index < files.size(); ++index) {
    const std::string& path = options.files[index];
    FileContents& contents = files[index];
    for (const std::string& arch : contents.archs) add_once(archs_given, arch);
    if (contents.has_other_archs) {
      inputs.left_out.push_back(
          {Gap::kLeftOut, contents.artifacts.empty() ? path : "the other architectures of " + path,
           "--arch leaves it out"});
    }
    if (!contents.has_gpu_code())
      inputs.left_out.push_back({Gap::kNoGpuCode, path, "the file holds no GPU code"});
    for (const std::string& kind : contents.unread) {
      inputs.left_out.push_back(
          {Gap::kImageUnreadable, fmt::format("{} in {}", kind, path), "it cannot be read"});
    }
    std::ranges::move(contents.artifacts, std::back_inserter(inputs.artifacts));
  }
  if (!std::ranges::is_sorted(inputs.artifacts, {}, &Artifact::stage))
    std::ranges::stable_sort(inputs.artifacts, {}, &Artifact::stage);
  for (const std::string& wanted : options.archs) {
    const auto is_wanted = [&](const std::string& arch) { return arch_matches(arch, wanted); };
    if (!archs_given.empty() && std::ranges::none_of(archs_given, is_wanted)) {
      fail("{}: no cubin is for {}, only for {}", join(options.files, ", "), wanted,
           join(archs_given, ", "));
    }
  }
}

/// Another file may know a kernel by a name that its symbol does not show.
bool skims_a_wanted_kernel(const CheckOptions& options, const Inputs& inputs) {
  if (options.kernels.empty()) return false;
  const Stages stages(inputs.artifact_list(), options.kernels);
  return std::ranges::any_of(inputs.artifacts, [&](const Artifact& artifact) {
    return artifact.is_skimmed && !stages.selected_functions(artifact).empty();
  });
}

void require_functions(const CheckOptions& options, const std::deque<Artifact>& artifacts) {
  std::vector<const Function*> functions;
  for (const Artifact& artifact : artifacts) {
    for (const Function& function : artifact.functions) functions.push_back(&function);
  }
  if (functions.empty()) fail("{}: there is no function to check", join(options.files, ", "));
  for (const std::string& name : options.kernels) {
    if (std::ranges::none_of(functions, [&](const Function* one) { return one->is_named(name); })) {
      fail("{}: there is no kernel \"{}\"", join(options.files, ", "), name);
    }
  }
}

void add_manifest(const CheckOptions& options, Settings& settings) {
  const Manifest& manifest =
      settings.manifest.emplace(read_manifest(options.manifest, options.source_root));
  if (manifest.mode && settings.mode && manifest.mode != settings.mode) {
    fail("{}: its mode is {}, but --mode is {}", manifest.path, to_string(*manifest.mode),
         options.mode);
  }
  if (manifest.mode) settings.mode = manifest.mode;
  for (const ExpectedFinding& expected : manifest.expected_findings) {
    const Rule* rule = find_rule(expected.rule);
    if (rule == nullptr || rule->judge_run != nullptr) {
      fail("{}: {}.rule: \"{}\" is not a rule on artifacts", manifest.path, expected.place,
           expected.rule);
    }
  }
}

}  // namespace

std::vector<const Artifact*> Inputs::artifact_list() const {
  std::vector<const Artifact*> list;
  list.reserve(artifacts.size());
  for (const Artifact& artifact : artifacts) list.push_back(&artifact);
  return list;
}

Settings read_settings(const CheckOptions& options) {
  require_valid(options);
  Settings settings{.mode = parse_mode(options.mode), .stated = stated_provenance(options.made_by)};
  if (!options.manifest.empty()) add_manifest(options, settings);
  if (!options.no_limitations) {
    settings.limitations = LimitationTable::built_in();
    for (const std::string& path : options.limitation_files) settings.limitations.add_file(path);
    for (const std::string& id : options.forbidden_limitations) settings.limitations.forbid(id);
  }
  return settings;
}

CacheOptions cache_options_of(const CheckOptions& options) {
  return {options.cache_folder, options.cache_limit, options.remark};
}

Inputs read_inputs(const CheckOptions& options) {
  if (options.files.empty()) fail("no file to check");
  Inputs inputs{read_settings(options)};
  read_artifacts(options, options.kernels, inputs);
  if (skims_a_wanted_kernel(options, inputs)) read_artifacts(options, {}, inputs);
  require_functions(options, inputs.artifacts);
  return inputs;
}

}  // namespace plumbline
