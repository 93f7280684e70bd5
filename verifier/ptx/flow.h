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

/// In the order of the text.
std::vector<BasicBlock> flow_graph(const Function& function);

}  // namespace plumbline::ptx
