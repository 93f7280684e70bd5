#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "model/artifact.h"
#include "report/report.h"

/// A function's debug information, less all that may differ between two equal builds: addresses,
/// order, symbols and the folder of the checkout.
namespace plumbline {

/// Gives each path the fewest last components that tell it from the other paths of its build.
class FileNames {
 public:
  FileNames(std::span<const Artifact* const> base, std::span<const Artifact* const> head);

  std::string name_of(const SourcePath& file) const;

 private:
  void add_build(std::span<const Artifact* const> artifacts);

  /// By base name, where one is not enough.
  std::map<std::string, size_t, std::less<>> components_;
};

struct Outline {
  Mode mode = Mode::kNone;
  /// As "put helpers.py:4 < scale kernel.py:9".
  std::set<std::string> chains;
  std::set<std::string> chains_and_callers;
  std::set<std::string> frames;
  /// As "size: int32".
  std::set<std::string> parameters;
  Share located;
};

Outline outline_of(const Function& function, const FileNames& names);

}  // namespace plumbline
