#include "toolchain/detection.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "support/banner.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text.h"
#include "toolchain/time_limit.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

/// An empty variable counts too: tileiras then asks the dynamic loader for its libnvvm.
std::string root_of(const std::string& tileiras) {
  for (const char* variable : kRootVariables) {
    if (const char* root = std::getenv(variable)) return root;
  }
  return fs::canonical(tileiras).parent_path().parent_path();
}

}  // namespace

std::string detect_version(Component component, const std::string& path) {
  if (component == Component::kLibnvvm) {
    // A library has no version flag, but holds the banner that it writes into PTX.
    return version_in_banner(MappedFile(path, kBinaryFileLimit).bytes());
  }
  const Completion banner = run({{path, "--version"}, time_limit(kProbeTimeLimit)});
  return banner.succeeded() ? version_in_banner(banner.output) : "";
}

PerComponent<std::string> files_used_by(const std::string& tileiras) {
  PerComponent<std::string> files = {{tileiras, "", find_program("ptxas")}};
  const std::string root = root_of(tileiras);
  if (root.empty()) return files;
  // The later one wins.
  for (const char* library : {"lib/libnvvm.so.4", "nvvm/lib64/libnvvm.so"}) {
    const std::string path = path_under(root, library);
    if (access(path.c_str(), R_OK) == 0) files[Component::kLibnvvm] = path;
  }
  if (const std::string path = path_under(root, "bin/ptxas"); is_program(path)) {
    files[Component::kPtxas] = path;
  }
  return files;
}

bool is_program(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

std::string find_program(const std::string& name) {
  const std::string directories = environment_variable("PATH").value_or("");
  for (const std::string_view directory : split(directories, ':')) {
    std::string path = path_under(directory, name);
    if (!directory.empty() && is_program(path)) return path;
  }
  return "";
}

}  // namespace plumbline
