#include "manifest/operations.h"

#include <algorithm>

namespace plumbline {

std::vector<PinnedOperation> pinned_operations(const Function& function) {
  std::vector<PinnedOperation> operations = {{kEntryOperation, nullptr, function.debug.location}};
  for (const Instruction& instruction : function.instructions)
    operations.push_back({instruction.op, &instruction, instruction.chain});
  return operations;
}

std::vector<const OperationRun*> align_runs(const ManifestKernel& kernel,
                                            const Function& function) {
  if (!capabilities(function).operations || kernel.operations.empty()) return {};
  std::vector<std::string_view> ops;
  std::vector<const OperationRun*> runs;
  for (const OperationRun& run : kernel.operations) {
    ops.insert(ops.end(), run.ops.begin(), run.ops.end());
    runs.resize(ops.size(), &run);
  }
  if (!std::ranges::equal(pinned_operations(function), ops, {}, &PinnedOperation::op)) return {};
  return runs;
}

std::vector<int64_t> columns_of(const Chain* chain, const ChainPattern& pattern) {
  std::vector<int64_t> columns;
  if (depth(chain) != pattern.size()) return columns;
  for (const Frame* frame : frames_of(chain))
    columns.push_back(int64_t{frame->column.value_or(0)} - pattern[columns.size()].anchor_offset);
  return columns;
}

bool leaves_scope_file(const Chain* chain) {
  return std::ranges::any_of(frames_of(chain), &Frame::scope_file);
}

}  // namespace plumbline
