#include "toolchain/toolchain.h"

#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "toolchain/cache.h"
#include "toolchain/detection.h"
#include "toolchain/releases.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

bool names_versions(const std::string& name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) != 0 &&
         name.find('/') == std::string::npos;
}

std::string find_tileiras(const std::string& name) {
  const bool is_bare = name.find('/') == std::string::npos;
  const std::string path = is_bare && !fs::is_regular_file(name) ? find_program(name) : name;
  if (path.empty() || !fs::is_regular_file(path)) fail("no such file");
  return fs::absolute(path);
}

}  // namespace

Toolchain::Toolchain(std::string name) : name_(std::move(name)) {
  within("toolchain " + name_, [&] {
    if (names_versions(name_)) {
      fingerprint_ = parse_versions(name_);
      return;
    }
    if (name_.find('=') != std::string::npos && name_.find('/') == std::string::npos) {
      fingerprint_ = parse_components(name_);
      return;
    }
    is_by_path_ = true;
    files_ = files_used_by(find_tileiras(name_));
    for (const Component component : kComponents) {
      if (files_[component].empty()) continue;
      fingerprint_[component] = detect_version(component, files_[component]);
    }
    if (fingerprint_[Component::kTileiras].empty()) fail("--version prints no version of tileiras");
  });
}

Toolchain Toolchain::with(Component component, const Toolchain& donor) const {
  Toolchain mix = *this;
  mix.is_by_path_ = false;
  mix.fingerprint_[component] = donor.fingerprint_[component];
  mix.files_[component] = donor.files_[component];
  mix.name_ = name_of(mix.fingerprint_);
  return mix;
}

Toolchain Toolchain::only(Component component) const {
  return Toolchain().with(component, *this);
}

PerComponent<std::string> Toolchain::files() const {
  PerComponent<std::string> files = files_;
  for (const Component component : kComponents) {
    if (is_from_cache(component))
      files[component] = cached_file(component, fingerprint_[component]);
  }
  return files;
}

std::string Toolchain::identity() const {
  std::string identity = describe(fingerprint_);
  for (const std::string& file : files_.values) {
    if (file.empty()) continue;
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) fail_with_errno(file);
    // A copy may keep the size and the time of modification, but never the time of change.
    identity += fmt::format("\n{} {} {} {}.{}", file, status.st_ino, status.st_size,
                            status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  if (!is_by_path_) return identity;
  for (const char* variable : kRootVariables)
    identity += '\n' + environment_variable(variable).value_or("");
  return identity + '\n' + environment_variable("LD_LIBRARY_PATH").value_or("");
}

bool Toolchain::is_installed() const {
  return std::ranges::all_of(kComponents, [&](Component component) {
    return !is_from_cache(component) || is_cached(component, fingerprint_[component]);
  });
}

void Toolchain::install() const {
  for (const Component component : kComponents) {
    if (is_from_cache(component)) install_component(component, fingerprint_[component]);
  }
}

void Toolchain::require_installed() const {
  if (is_installed()) return;
  fail("toolchain {0} is not installed; give --install, or run: plumbline toolchain install {0}",
       name_);
}

}  // namespace plumbline
