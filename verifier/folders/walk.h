#pragma once

#include <sys/types.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "rules/gap.h"

namespace plumbline::folders {

/// Lists the regular files below a folder, in an order that depends on their names alone. Each is
/// listed once, however many links lead to it.
class Walk {
 public:
  /// What it passes over goes to `omissions`, and what it cannot read to `errors`.
  Walk(Omissions& omissions, std::vector<std::string>& errors)
      : omissions_(omissions), errors_(errors) {}

  /// Throws Error past the limit.
  std::vector<std::string> files_below(const std::string& root);

 private:
  void visit(const std::string& path);
  void visit_folder(const std::string& path);
  void follow(const std::string& link, const std::string& root);

  Omissions& omissions_;
  std::vector<std::string>& errors_;
  std::set<std::pair<dev_t, ino_t>> seen_;
  std::vector<std::string> files_;
  std::vector<std::string> links_;
};

/// Whether the name ends as those of GPU code do.
bool is_named_as_gpu_code(std::string_view path);

}  // namespace plumbline::folders
