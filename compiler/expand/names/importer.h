#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "expand/names/source_module.h"

namespace plumbline::compiler {

/// Finds and reads modules, each once.
class Importer {
 public:
  /// Imports are looked for beside `main_path`, in `roots`, then above its package.
  Importer(const std::string& main_path, const std::vector<std::string>& roots);

  SourceModule& main() { return *main_; }
  /// A Library, a SourceModule, or a HostObject if it is neither. `name` may begin with dots.
  Value import(std::string_view name, const SourceModule& importer);
  /// Null if there is none.
  SourceModule* submodule(const std::filesystem::path& directory, std::string_view name);

  std::vector<std::string> files_read() const;

 private:
  SourceModule& load(const std::filesystem::path& path);
  SourceModule* top_module(std::string_view name);

  /// By canonical path.
  std::map<std::filesystem::path, SourceModule> modules_;
  std::vector<std::filesystem::path> roots_;
  SourceModule* main_;
};

}  // namespace plumbline::compiler
