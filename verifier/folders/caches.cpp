#include "folders/caches.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "source/masking.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "support/text.h"

namespace plumbline::folders {
namespace {

constexpr std::string_view kGroupPrefix = "__grp__";
constexpr std::string_view kWarpPrefix = "wp_";

/// Empty if there is none.
std::string_view component_from_end(std::string_view path, size_t number) {
  const std::vector<std::string_view> all = split(path, '/');
  return number < all.size() ? all[all.size() - 1 - number] : "";
}

bool is_number_after(std::string_view prefix, std::string_view word) {
  return word.starts_with(prefix) && number_in<uint64_t>(word.substr(prefix.size()));
}

/// It names the cache's folder that holds the entries.
std::string warp_version_in(std::string_view path) {
  const std::string_view name = component_from_end(path, 2);
  const bool is_version = !name.empty() && std::isdigit(static_cast<uint8_t>(name.front())) != 0 &&
                          std::ranges::count(name, '.') >= 2;
  return std::string(is_version && is_in_warp_entry(path) ? name : "");
}

/// The code knows where it was generated, even if the cache has been copied since.
std::string warp_version_of(const FoundBuild& build, const std::deque<Artifact>& artifacts) {
  for (const Artifact& artifact : artifacts) {
    for (const std::string& path : artifact.locations.normal_paths()) {
      if (std::string version = warp_version_in(path); !version.empty()) return version;
    }
  }
  return warp_version_in(std::filesystem::weakly_canonical(build.files.front()).native());
}

/// A tree may hold code of another toolkit.
bool are_all_from(const std::string& version, const std::deque<Artifact>& artifacts) {
  return std::ranges::all_of(artifacts, [&](const Artifact& artifact) {
    return artifact.stage >= Stage::kPtx &&
           std::ranges::all_of(artifact.tools,
                               [&](const Tool& tool) { return tool.version == version; });
  });
}

/// A cache has 3.9.0 for every build of that branch, such as 3.9.0+git1f2e.
bool refines(std::string_view stated, const std::string& recorded) {
  return stated == recorded || stated.starts_with(recorded + '+') ||
         stated.starts_with(recorded + '.');
}

}  // namespace

bool is_being_written(std::string_view name) {
  const std::vector<std::string_view> words = split(name, '_');
  return name.starts_with("tmp.pid_") ||
         (name.starts_with(kWarpPrefix) && words.size() > 3 && is_number_after("t", words.back()) &&
          is_number_after("p", words[words.size() - 2]));
}

std::optional<FoundBuild> triton_entry(const std::string& path) {
  const std::string_view name = base_name(path);
  if (!name.starts_with(kGroupPrefix) || !name.ends_with(".json")) return std::nullopt;
  // The group's own paths lead to the cache that this one may be a copy of.
  const std::string metadata_path =
      path.substr(0, path.size() - name.size()).append(name.substr(kGroupPrefix.size()));
  const std::string stem = metadata_path.substr(0, metadata_path.rfind('.'));
  const std::string group = read_text_file(path);
  const std::vector<std::string> children =
      within(path, [&] { return JsonInput::parse(group).at("child_paths").keys(); });
  FoundBuild build{.cache = "Triton"};
  for (const char* suffix : {".llir", ".ptx", ".cubin"}) {
    if (contains(children, std::string(base_name(stem)) + suffix))
      build.files.push_back(stem + suffix);
  }
  if (std::ranges::none_of(build.files, [](const auto& file) { return file.ends_with(".cubin"); }))
    return std::nullopt;
  std::erase_if(build.files, [&](const std::string& file) {
    std::error_code error;
    return !std::filesystem::exists(file, error) && !error;
  });
  if (build.files.empty()) fail("{}: none of the files that it lists is there", path);
  const std::string metadata = read_text_file(metadata_path);
  within(metadata_path, [&] {
    if (const auto version = JsonInput::parse(metadata).find("triton_version"))
      build.front_ends.push_back({"triton", version->string()});
  });
  return build;
}

bool is_in_warp_entry(std::string_view path) {
  return component_from_end(path, 0).starts_with(kWarpPrefix) &&
         component_from_end(path, 1).starts_with(kWarpPrefix);
}

bool is_generated_source(std::string_view path) {
  // CuPy's name has 40 digits, and TorchInductor's 52 letters and digits.
  constexpr size_t kShortestHash = 40;
  const std::string_view name = base_name(path);
  const size_t end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789");
  const bool is_hash = end != std::string_view::npos && end >= kShortestHash && name[end] == '.';
  return (is_hash || is_in_warp_entry(path)) && language_of(path) != Language::kUnknown;
}

std::optional<CMakeTree> cmake_tree_of(const std::string& path) {
  if (base_name(path) != "CMakeCUDACompiler.cmake" || component_from_end(path, 2) != "CMakeFiles")
    return std::nullopt;
  const std::string text = read_text_file(path);
  constexpr std::string_view kLead = "set(CMAKE_CUDA_COMPILER_VERSION \"";
  const size_t lead = text.find(kLead);
  if (lead == std::string::npos ||
      text.find("set(CMAKE_CUDA_COMPILER_ID \"NVIDIA\")") == std::string::npos)
    return std::nullopt;
  const size_t start = lead + kLead.size();
  return CMakeTree{path.substr(0, path.rfind("CMakeFiles/")),
                   text.substr(start, text.find('"', start) - start)};
}

bool may_lack_debug_info(const FoundBuild& build) {
  return build.cache == "Warp" || build.cache == "CuPy" || build.cache == "CuTe DSL";
}

Provenance makers_of(const FoundBuild& build, const std::deque<Artifact>& artifacts,
                     Provenance stated) {
  std::vector<Tool> recorded = build.front_ends;
  if (build.cache == "Warp") recorded.push_back({"warp", warp_version_of(build, artifacts)});
  for (const Tool& tool : recorded) {
    const std::string version = stated.version_of(tool.name);
    if (version.empty()) {
      stated.front_ends.push_back(tool);
    } else if (!tool.version.empty() && !refines(version, tool.version)) {
      fail("{}: made by {} {}, but --made-by says {}", build.files.front(), tool.name, tool.version,
           version);
    }
  }
  // A fatbin's PTX has lost the heading that names its libnvvm.
  std::string& libnvvm = stated.assembler[Component::kLibnvvm];
  // One NVRTC makes a cubin of CuPy from end to end.
  if (libnvvm.empty() && build.cache == "CuPy") {
    for (const Tool& tool : artifacts.front().tools) {
      if (tool.name.starts_with(to_string(Component::kPtxas))) libnvvm = tool.version;
    }
  }
  if (libnvvm.empty() && are_all_from(build.nvcc_version, artifacts)) libnvvm = build.nvcc_version;
  return stated;
}

}  // namespace plumbline::folders
