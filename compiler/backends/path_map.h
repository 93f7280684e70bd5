#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace plumbline::compiler {

/// How the path of a source file is written into the output.
class PathMap {
 public:
  /// Each rule is OLD=NEW. Throws Error.
  explicit PathMap(const std::vector<std::string>& rules);

  /// Absolute, unless a rule's OLD is its first whole components. The last such rule counts.
  std::string operator()(const std::string& path) const;

 private:
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> rules_;
};

}  // namespace plumbline::compiler
