#include "gate/inputs.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "gate/severities.h"
#include "gate/stages.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kImagesOfPart = 128;

void require_valid(const CheckOptions& options) {
  for (const auto& [rule, severity] : options.severities) require_severity(rule, severity);
  if (!options.mode.empty() && !parse_mode(options.mode)) {
    fail("--mode: \"{}\" is not none, line or full", options.mode);
  }
  if (!options.source_root.empty() && !std::filesystem::is_directory(options.source_root)) {
    fail("{}: the source root is not a directory", options.source_root);
  }
}

ImageReader reader_of(std::span<const std::string> paths, const CheckOptions& options,
                      std::span<const std::string> kernels) {
  return {paths, {options.cross_check, kernels, options.jobs, options.progress}, options.archs};
}

/// With no artifact yet.
BuildInputs outline_of(std::span<const std::string> paths, const ImageReader& reader) {
  BuildInputs inputs;
  const std::vector<FileContents>& files = reader.files();
  for (size_t index = 0; index < files.size(); ++index) {
    const std::string& path = paths[index];
    const FileContents& contents = files[index];
    for (const std::string& arch : contents.archs) add_once(inputs.archs, arch);
    if (contents.has_other_archs) {
      inputs.left_out.push_back(
          {Gap::kLeftOut, contents.image_count == 0 ? path : "the other architectures of " + path,
           "--arch leaves it out"});
    }
    if (!contents.has_gpu_code())
      inputs.left_out.push_back({Gap::kNoGpuCode, path, "the file holds no GPU code"});
    for (const std::string& kind : contents.unread) {
      inputs.left_out.push_back(
          {Gap::kImageUnreadable, fmt::format("{} in {}", kind, path), "it cannot be read"});
    }
  }
  return inputs;
}

BuildInputs with_artifacts(BuildInputs inputs, std::vector<Artifact> artifacts) {
  std::ranges::move(artifacts, std::back_inserter(inputs.artifacts));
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

BuildInputs read_whole(std::span<const std::string> files, const CheckOptions& options,
                       ImageReader& reader) {
  BuildInputs inputs = with_artifacts(outline_of(files, reader), reader.read());
  if (!skims_a_wanted_kernel(options, inputs)) return inputs;
  return with_artifacts(outline_of(files, reader), reader_of(files, options, {}).read());
}

/// Whether the images of one fatbin call nothing outside it, and nothing outside calls them.
bool stand_alone(std::span<const Artifact> images) {
  const auto is_cubin = [](const Artifact& one) { return one.stage == Stage::kCubin; };
  return std::ranges::any_of(images, is_cubin) &&
         std::ranges::all_of(
             images, [&](const Artifact& one) { return !is_cubin(one) || one.is_whole_program; });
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
  ImageReader reader = reader_of(files, options, options.kernels);
  return read_whole(files, options, reader);
}

PartReader::PartReader(const CheckOptions& options)
    : options_(options),
      reader_(reader_of(options.files, options, options.kernels)),
      is_split_(reader_.images_left() > kImagesOfPart && options.kernels.empty() &&
                reader_.has_only_members()) {
  if (is_split_) outline_ = outline_of(options.files, reader_);
}

BuildInputs PartReader::next() {
  if (!is_split_) return read_whole(options_.files, options_, reader_);
  std::vector<Artifact> part;
  while (part.empty() && reader_.images_left() > 0) {
    std::vector<Artifact> images = reader_.read(kImagesOfPart);
    for (auto first = images.begin(); first != images.end();) {
      const auto last = std::find_if(first, images.end(), [&](const Artifact& one) {
        return one.fatbin != first->fatbin || one.path != first->path;
      });
      std::move(first, last, std::back_inserter(stand_alone({first, last}) ? part : linked_));
      first = last;
    }
  }
  return with_artifacts(std::exchange(outline_, {}),
                        part.empty() ? std::exchange(linked_, {}) : std::move(part));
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
