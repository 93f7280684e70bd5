#include "gate/inputs.h"

#include <algorithm>
#include <filesystem>

#include "readers/read_artifact.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

void require_valid(const CheckOptions& options) {
  if (options.files.empty()) fail("no file to check");
  if (!options.mode.empty() && !parse_mode(options.mode)) {
    fail("--mode: \"{}\" is not none, line or full", options.mode);
  }
  for (const std::string& arch : options.archs) {
    if (!is_arch_name(arch)) fail("--arch: \"{}\" is not an architecture, such as sm_120", arch);
  }
  if (!options.source_root.empty() && !std::filesystem::is_directory(options.source_root)) {
    fail("{}: the source root is not a directory", options.source_root);
  }
}

void read_artifacts(const CheckOptions& options, Inputs& inputs) {
  std::vector<std::string> archs_given;
  for (const std::string& path : options.files) {
    Artifact artifact = read_artifact(path, {options.cross_check});
    const auto is_its_arch = [&](const std::string& arch) {
      return arch_matches(artifact.arch, arch);
    };
    if (artifact.stage == Stage::kCubin) add_once(archs_given, artifact.arch);
    if (artifact.stage == Stage::kCubin && !options.archs.empty() &&
        std::ranges::none_of(options.archs, is_its_arch)) {
      inputs.left_out.push_back(path);
    } else {
      inputs.artifacts.push_back(std::move(artifact));
    }
  }
  std::ranges::stable_sort(inputs.artifacts, {}, &Artifact::stage);
  for (const std::string& wanted : options.archs) {
    const auto is_wanted = [&](const std::string& arch) { return arch_matches(arch, wanted); };
    if (!archs_given.empty() && std::ranges::none_of(archs_given, is_wanted)) {
      fail("{}: no cubin is for {}, only for {}", join(options.files, ", "), wanted,
           join(archs_given, ", "));
    }
  }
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

}  // namespace

std::vector<const Artifact*> Inputs::artifact_list() const {
  std::vector<const Artifact*> list;
  list.reserve(artifacts.size());
  for (const Artifact& artifact : artifacts) list.push_back(&artifact);
  return list;
}

Inputs read_inputs(const CheckOptions& options) {
  require_valid(options);
  Inputs inputs{.mode = parse_mode(options.mode)};
  read_artifacts(options, inputs);
  require_functions(options, inputs.artifacts);
  if (!options.manifest.empty())
    inputs.manifest = read_manifest(options.manifest, options.source_root);
  if (!options.no_limitations) {
    inputs.limitations = LimitationTable::built_in();
    for (const std::string& path : options.limitation_files) inputs.limitations.add_file(path);
  }
  return inputs;
}

Fingerprint fingerprint_of(const Artifact& cubin, const Toolchain* toolchain) {
  std::vector<std::string> noted;
  for (const Tool& tool : cubin.tools) {
    if (tool.name == "ptxas") add_once(noted, tool.version);
  }
  Fingerprint fingerprint = toolchain != nullptr ? toolchain->fingerprint() : Fingerprint();
  std::string& ptxas = fingerprint[Component::kPtxas];
  if (ptxas.empty()) {
    if (noted.size() == 1) ptxas = noted.front();
  } else if (noted != std::vector{ptxas}) {
    fail("{}: made by ptxas {}, but the toolchain {} has ptxas {}", cubin.path,
         noted.empty() ? "of a release that leaves no note" : join(noted, " and "),
         toolchain->name(), ptxas);
  }
  return fingerprint;
}

}  // namespace plumbline
