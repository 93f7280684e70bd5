#pragma once

#include <functional>
#include <span>
#include <string>

#include "toolchain/toolchain.h"

namespace plumbline {

/// What assemblers gave before, a file each, by the content, the flags and the toolchain. Safe for
/// threads and for concurrent runs.
class AssemblyCache {
 public:
  /// With an empty `folder` nothing is kept.
  explicit AssemblyCache(std::string folder);

  /// `plumbline/assemblies` in the user's cache.
  static std::string usual_folder();

  /// What `assemble` gives. A failure is not kept, since a full disk may have caused it.
  Assembly get(const Toolchain& toolchain, std::span<const std::string> inputs,
               const AssemblyRequest& request, const std::function<Assembly()>& assemble) const;

 private:
  std::string folder_;
};

}  // namespace plumbline
