#include "expand/names/importer.h"

#include "expand/builtins/library.h"
#include "support/text.h"

namespace plumbline::compiler {

namespace fs = std::filesystem;

Importer::Importer(const std::string& main_path, const std::vector<std::string>& roots) {
  if (fs::is_directory(main_path)) fail("{}: is a directory, not a Python file", main_path);
  main_ = &load(main_path);
  roots_.push_back(main_->directory);
  for (const std::string& root : roots) {
    if (!fs::is_directory(root)) fail("{}: -I names no directory", root);
    roots_.emplace_back(root);
  }
  fs::path above = fs::absolute(main_path).lexically_normal().parent_path();
  while (fs::exists(above / "__init__.py") && above.has_relative_path())
    above = above.parent_path();
  roots_.push_back(above);
}

SourceModule& Importer::load(const fs::path& path) {
  return modules_.try_emplace(fs::weakly_canonical(fs::absolute(path)), path).first->second;
}

SourceModule* Importer::submodule(const fs::path& directory, std::string_view name) {
  const fs::path package = directory / name;
  const fs::path file = fs::path(package) += ".py";
  std::error_code is_absent;
  if (fs::exists(file, is_absent) && !fs::exists(package / "__init__.py", is_absent))
    return &load(file);
  return fs::is_directory(package, is_absent) ? &load(package) : nullptr;
}

/// As in Python, a plain directory is a package only if no root has a module of its name.
SourceModule* Importer::top_module(std::string_view name) {
  SourceModule* plain_directory = nullptr;
  for (const fs::path& root : roots_) {
    SourceModule* found = submodule(root, name);
    if (found != nullptr && !found->file.path.empty()) return found;
    if (plain_directory == nullptr) plain_directory = found;
  }
  return plain_directory;
}

Value Importer::import(std::string_view name, const SourceModule& importer) {
  const size_t dots = std::min(name.find_first_not_of('.'), name.size());
  const std::vector<std::string_view> parts = split(name.substr(dots), '.');
  if (dots == 0 && is_library(parts.front())) {
    return library_module(name);
  }
  fs::path directory = importer.directory / ".";
  for (size_t level = 1; level < dots; ++level) directory /= "..";
  directory = directory.lexically_normal();
  if (dots == name.size()) return &load(directory);

  SourceModule* module =
      dots == 0 ? top_module(parts.front()) : submodule(directory, parts.front());
  for (const std::string_view part : std::span(parts).subspan(1)) {
    module = module != nullptr && module->is_package ? submodule(module->directory, part) : nullptr;
  }
  return module != nullptr ? Value(module) : HostObject{std::string(name), true};
}

std::vector<std::string> Importer::files_read() const {
  std::vector<std::string> files;
  for (const auto& [path, module] : modules_) {
    if (!module.file.path.empty()) files.push_back(module.file.path);
  }
  return files;
}

}  // namespace plumbline::compiler
