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

BuildInputs read_artifacts(std::span<const std::string> paths, const CheckOptions& options,
                           std::span<const std::string> kernels) {
  BuildInputs inputs;
  std::vector<FileContents> files = read_files(
      paths, {options.cross_check, kernels, options.jobs, options.progress}, options.archs);
  for (size_t index = 0; index < files.size(); ++index) {
    const std::string& path = paths[index];
    FileContents& contents = files[index];
    for (const std::string& arch : contents.archs) add_once(inputs.archs, arch);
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
  return inputs;
}

/// Another file may know a kernel by a name that its symbol does not show.
bool skims_a_wanted_kernel(const CheckOptions& options, const BuildInputs& inputs) {
  if (options.kernels.empty()) return false;
  const Stages stages(inputs.artifact_list(), options.kernels);
  return std::ranges::any_of(inputs.artifacts, [&](const Artifact& artifact) {
    return artifact.is_skimmed && !stages.selected_functions(artifact).empty();
  });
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

std::vector<const Artifact*> BuildInputs::artifact_list() const {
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

BuildInputs read_build(std::span<const std::string> files, const CheckOptions& options) {
  BuildInputs inputs = read_artifacts(files, options, options.kernels);
  if (skims_a_wanted_kernel(options, inputs)) inputs = read_artifacts(files, options, {});
  return inputs;
}

void Demands::add(const BuildInputs& build) {
  for (const std::string& arch : build.archs) add_once(archs_, arch);
  for (const Artifact& artifact : build.artifacts) {
    has_function_ = has_function_ || !artifact.functions.empty();
    for (const std::string& name : options_.kernels) {
      if (std::ranges::any_of(artifact.functions,
                              [&](const Function& one) { return one.is_named(name); }))
        kernels_.insert(name);
    }
  }
}

void Demands::require_met() const {
  const std::string files = join(options_.files, ", ");
  for (const std::string& wanted : options_.archs) {
    const auto is_wanted = [&](const std::string& arch) { return arch_matches(arch, wanted); };
    if (!archs_.empty() && std::ranges::none_of(archs_, is_wanted))
      fail("{}: no cubin is for {}, only for {}", files, wanted, join(archs_, ", "));
  }
  if (!has_function_) fail("{}: there is no function to check", files);
  for (const std::string& name : options_.kernels) {
    if (!kernels_.contains(name)) fail("{}: there is no kernel \"{}\"", files, name);
  }
}

Inputs read_inputs(const CheckOptions& options) {
  if (options.files.empty()) fail("no file to check");
  Settings settings = read_settings(options);
  Inputs inputs{read_build(options.files, options), std::move(settings)};
  Demands demands(options);
  demands.add(inputs);
  demands.require_met();
  return inputs;
}

}  // namespace plumbline
