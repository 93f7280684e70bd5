#include "manifest/kernel_index.h"

#include <set>

namespace plumbline {

bool names_function(std::string_view name, const Function& function, const Function* earlier) {
  return function.is_named(name) || (earlier != nullptr && earlier->is_named(name));
}

KernelIndex::KernelIndex(const Manifest* manifest) {
  if (manifest == nullptr) return;
  for (const ManifestKernel& kernel : manifest->kernels) by_name_.emplace(kernel.name, &kernel);
}

std::vector<const ManifestKernel*> KernelIndex::naming(const Function& function,
                                                       const Function* earlier) const {
  std::set<const ManifestKernel*> kernels;
  for (const Function* named : {&function, earlier}) {
    if (named == nullptr || by_name_.empty()) continue;
    for (const std::string_view name : named->names()) {
      for (auto [entry, end] = by_name_.equal_range(name); entry != end; ++entry)
        kernels.insert(entry->second);
    }
  }
  return {kernels.begin(), kernels.end()};
}

}  // namespace plumbline
