#include "toolchain/cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "support/banner.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/detection.h"
#include "toolchain/time_limit.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

struct Package {
  std::string_view name;
  std::string_view file;
};

constexpr PerComponent<Package> kPackages = {{
    Package{"nvidia-cuda-tileiras", "nvidia/cu13/bin/tileiras"},
    Package{"nvidia-nvvm", "nvidia/cu13/lib/libnvvm.so.4"},
    Package{"nvidia-cuda-nvcc", "nvidia/cu13/bin/ptxas"},
}};

/// CUDA 12 has its ptxas and its libnvvm in a package of another name.
Package package_of(Component component, std::string_view version) {
  if (component == Component::kPtxas && version.starts_with("12."))
    return {"nvidia-cuda-nvcc-cu12", "nvidia/cuda_nvcc/bin/ptxas"};
  if (component == Component::kLibnvvm && version.starts_with("12."))
    return {"nvidia-cuda-nvcc-cu12", "nvidia/cuda_nvcc/nvvm/lib64/libnvvm.so"};
  return kPackages[component];
}

fs::path folder_of(Component component) {
  return fs::path(cache_directory()) / to_string(component);
}

constexpr auto kInstallScript = std::to_array<char>({
#include "install_package.py.inc"
});

/// That of the virtual environment that has this program, whose settings name the user's index.
std::string installing_python() {
  if (const std::optional<std::string> chosen = environment_variable("PLUMBLINE_PYTHON"))
    return *chosen;
  std::error_code ignored;
  const fs::path programs = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  return fs::exists(programs.parent_path() / "pyvenv.cfg", ignored) ? programs / "python3"
                                                                    : "python3";
}

void fetch(Component component, const std::string& version, const fs::path& target) {
  const std::string requirement = requirement_of(component, version);
  fmt::print(stderr, "Installing {} {} ({}) into {}\n", to_string(component), version, requirement,
             (folder_of(component) / version).string());
  const Completion pip = run({
      .arguments = {installing_python(), "-c",
                    std::string(kInstallScript.begin(), kInstallScript.end()), "install",
                    "--no-deps", "--no-compile", "--no-input", "--only-binary=:all:",
                    "--disable-pip-version-check", "--target", target, requirement},
      .time_limit = time_limit(kInstallTimeLimit),
      .environment = {{"PIP_ROOT_USER_ACTION", "ignore"},
                      {"PIP_USER", "0"},
                      {"PIP_REQUIRE_VIRTUALENV", "0"}},
      .show_output = true,
  });
  if (!pip.succeeded()) fail("pip {}", pip.summary());
  const std::string found = detect_version(component, target / package_of(component, version).file);
  if (found != version) fail("the package holds version \"{}\"", found);
}

}  // namespace

std::string cache_directory() {
  const std::optional<std::string> cache = environment_variable("XDG_CACHE_HOME");
  const std::optional<std::string> home = environment_variable("HOME");
  if (!cache && !home) fail("set XDG_CACHE_HOME or HOME, to say where toolchains are kept");
  return fs::absolute(cache ? *cache : *home + "/.cache") / "plumbline/toolchains";
}

std::string requirement_of(Component component, const std::string& version) {
  return fmt::format("{}=={}", package_of(component, version).name, version);
}

std::string cached_file(Component component, const std::string& version) {
  return folder_of(component) / version / package_of(component, version).file;
}

bool is_cached(Component component, const std::string& version) {
  std::error_code ignored;
  return fs::is_regular_file(cached_file(component, version), ignored);
}

std::vector<std::string> cached_versions(Component component) {
  std::vector<std::string> versions;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(component), absent)) {
    const std::string name = entry.path().filename();
    if (is_exact_version(name) && is_cached(component, name)) versions.push_back(name);
  }
  std::ranges::sort(versions, [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return versions;
}

void install_component(Component component, const std::string& version) {
  if (is_cached(component, version)) return;
  within(fmt::format("cannot install {} {}", to_string(component), version), [&] {
    const fs::path folder = folder_of(component);
    std::error_code reported_by_open;
    fs::create_directories(folder, reported_by_open);
    const fs::path lock_path = folder / (version + ".lock");
    const Descriptor lock(open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!lock.valid()) fail_with_errno(folder.string());
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
      fmt::print(stderr, "Waiting for another run to install {} {}\n", to_string(component),
                 version);
      if (flock(lock.get(), LOCK_EX) != 0) fail_with_errno(lock_path.string());
    }
    if (is_cached(component, version)) return;
    const TemporaryDirectory draft(folder);
    const fs::path target = fs::path(draft.path()) / "package";
    fetch(component, version, target);
    fs::remove_all(folder / version);  // What is there has lost its file.
    fs::rename(target, folder / version);
  });
}

}  // namespace plumbline
