#include "toolchain/discover.h"

#include <filesystem>
#include <set>

#include "support/files.h"
#include "support/process.h"
#include "support/text.h"
#include "toolchain/detection.h"
#include "toolchain/time_limit.h"

namespace plumbline {
namespace {

std::string python_path() {
  const std::string name = environment_variable("PLUMBLINE_PYTHON").value_or("python3");
  const std::string python = name.find('/') == std::string::npos ? find_program(name) : name;
  if (!is_program(python)) return "";
  const Completion printed =
      run({.arguments = {python, "-c", R"(import sys; print(*sys.path, sep="\n"))"},
           .time_limit = time_limit(kProbeTimeLimit),
           .environment = {{"PYTHONSAFEPATH", "1"}}});
  return printed.succeeded() ? printed.output : "";
}

}  // namespace

std::vector<FoundAssembler> assemblers_on_this_machine() {
  std::vector<FoundAssembler> found;
  std::set<std::filesystem::path> seen;
  const auto look = [&](std::string_view folder, std::string_view file, const char* found_by) {
    const std::string path = path_under(folder, file);
    if (!folder.empty() && is_program(path) && seen.insert(std::filesystem::canonical(path)).second)
      found.push_back({path, found_by});
  };
  const std::string folders = environment_variable("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) look(folder, "tileiras", "PATH");
  for (const char* variable : kRootVariables)
    look(environment_variable(variable).value_or(""), "bin/tileiras", variable);
  const std::string packages = python_path();
  for (const std::string_view folder : split_lines(packages))
    look(folder, "nvidia/cu13/bin/tileiras", "Python");
  return found;
}

}  // namespace plumbline
