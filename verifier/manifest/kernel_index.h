#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "manifest/manifest.h"

namespace plumbline {

/// Whether `name` means `function`, by its own names or those it had earlier.
bool names_function(std::string_view name, const Function& function, const Function* earlier);

/// Finds the kernels of a manifest that name a function. It points into the manifest.
class KernelIndex {
 public:
  /// `manifest` may be null.
  explicit KernelIndex(const Manifest* manifest);

  /// In the manifest's order.
  std::vector<const ManifestKernel*> naming(const Function& function,
                                            const Function* earlier) const;

 private:
  std::unordered_multimap<std::string_view, const ManifestKernel*> by_name_;
};

}  // namespace plumbline
