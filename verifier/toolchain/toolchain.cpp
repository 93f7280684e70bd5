#include "toolchain/toolchain.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <filesystem>
#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "toolchain/cache.h"
#include "toolchain/probe.h"
#include "toolchain/releases.h"
#include "toolchain/time_limit.h"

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

Toolchain::Toolchain(std::string name)
    : name_(std::move(name)), is_from_cache_(names_versions(name_)) {
  within("toolchain " + name_, [&] {
    if (is_from_cache_) {
      fingerprint_ = parse_versions(name_);
      return;
    }
    if (name_.find('=') != std::string::npos && name_.find('/') == std::string::npos) {
      fingerprint_ = parse_components(name_);
      return;
    }
    files_ = files_used_by(find_tileiras(name_));
    for (const Component component : kComponents) {
      if (files_[component].empty()) continue;
      fingerprint_[component] = probe_version(component, files_[component]);
    }
    if (fingerprint_[Component::kTileiras].empty()) fail("--version prints no version of tileiras");
  });
}

PerComponent<std::string> Toolchain::files() const {
  PerComponent<std::string> files = files_;
  for (const Component component : kComponents) {
    if (is_from_cache_) files[component] = cached_file(component, fingerprint_[component]);
  }
  return files;
}

bool Toolchain::is_installed() const {
  return !is_from_cache_ || std::ranges::all_of(kComponents, [&](Component component) {
    return is_cached(component, fingerprint_[component]);
  });
}

void Toolchain::install() const {
  if (!is_from_cache_) return;
  for (const Component component : kComponents)
    install_component(component, fingerprint_[component]);
}

void Toolchain::require_installed() const {
  if (is_installed()) return;
  fail("toolchain {0} is not installed; give --install, or run: plumbline toolchain install {0}",
       name_);
}

Assembly Toolchain::assemble(const Artifact& bytecode, const std::string& arch, Mode mode,
                             std::optional<int> optimisation_level) const {
  // 13.2 answers newer bytecode with "invalid GPU architecture".
  const std::string& version = fingerprint_[Component::kTileiras];
  if (version.empty())
    fail("{}: the toolchain {} has no tileiras to assemble it", bytecode.path, name_);
  if (strverscmp(bytecode.format_version.c_str(), version.c_str()) > 0) {
    fail("{}: bytecode version {} is newer than tileiras {} can read", bytecode.path,
         bytecode.format_version, version);
  }
  const PerComponent<std::string> parts = files();
  const TemporaryDirectory work;
  const fs::path root = work.path();
  Command command{.arguments = {parts[Component::kTileiras], "--gpu-name",
                                std::string(without_arch_suffix(arch))},
                  .time_limit = time_limit(kAssemblyTimeLimit),
                  .environment = {{"TMPDIR", work.path()}}};
  if (mode == Mode::kLine) command.arguments.emplace_back("--lineinfo");
  if (mode == Mode::kFull) {
    command.arguments.insert(command.arguments.end(), {"-g", "-O0"});
  } else if (optimisation_level) {
    command.arguments.push_back(fmt::format("-O{}", *optimisation_level));
  }
  // An absolute path cannot be taken for an option.
  command.arguments.insert(command.arguments.end(),
                           {fs::absolute(bytecode.path), "-o", root / "out.cubin"});
  if (is_from_cache_) {
    // A root made of links gives any mix, whatever CUDA this machine has.
    fs::create_directory(root / "lib");
    fs::create_directory(root / "bin");
    fs::create_symlink(parts[Component::kLibnvvm], root / "lib/libnvvm.so.4");
    fs::create_symlink(parts[Component::kPtxas], root / "bin/ptxas");
    for (const char* variable : kRootVariables) command.environment[variable] = work.path();
  }
  Assembly assembly{.completion = run(command)};
  if (assembly.completion.succeeded() && fs::exists(root / "out.cubin")) {
    assembly.cubin = MappedFile(root / "out.cubin", kBinaryFileLimit).bytes();
  }
  return assembly;
}

}  // namespace plumbline
