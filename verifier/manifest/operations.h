#pragma once

#include <vector>

#include "manifest/manifest.h"

/// A kernel's `operations`, which pin each location of bytecode for as long as the code is the
/// same.
namespace plumbline {

struct PinnedOperation {
  std::string_view op;
  /// Null for the function's own location.
  const Instruction* instruction = nullptr;
  const Chain* chain = nullptr;
};

/// The function's own location, then its operations.
std::vector<PinnedOperation> pinned_operations(const Function& function);

/// The run of each of those. Empty unless it is bytecode with just the kernel's operations.
std::vector<const OperationRun*> align_runs(const ManifestKernel& kernel, const Function& function);

/// As a run has them. Empty unless the pattern has a frame for each of the chain's.
std::vector<int64_t> columns_of(const Chain* chain, const ChainPattern& pattern);
bool leaves_scope_file(const Chain* chain);

}  // namespace plumbline
