#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.h"

namespace plumbline::ptx {

/// Instructions that run one after the other. Only the first is a branch's target.
struct BasicBlock {
  /// Indices into Function::instructions.
  uint32_t first = 0;
  uint32_t end = 0;
  /// Indices into the graph. A branch to a label that is not there has none.
  std::vector<uint32_t> successors;
};

/// Whether the instruction at `from` is a branch to a label just before the one at `to`.
bool jumps_to(const Function& function, size_t from, size_t to);

/// In the order of the text.
std::vector<BasicBlock> flow_graph(const Function& function);

}  // namespace plumbline::ptx
