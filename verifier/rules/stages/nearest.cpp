#include "rules/stages/nearest.h"

#include <algorithm>
#include <cmath>

#include "model/compare.h"

namespace plumbline {
namespace {

double difference(const Chain* left, const Chain* right) {
  double total = 0;
  for (; left != nullptr && right != nullptr; left = left->caller, right = right->caller) {
    const double gap = std::abs(static_cast<double>(left->frame.line) - right->frame.line);
    total += same_file(left->frame, right->frame) ? gap / (gap + 1) : 3;
    // A line that is late keeps its column.
    if (left->frame.column && right->frame.column && left->frame.column != right->frame.column)
      total += 0.8;
  }
  return total + static_cast<double>(depth(left) + depth(right));
}

}  // namespace

const Chain* nearest_chain(const Chain& chain, std::span<const Chain* const> candidates) {
  if (candidates.empty()) return nullptr;
  return std::ranges::min(candidates, {},
                          [&](const Chain* other) { return difference(&chain, other); });
}

const Chain* nearest_chain(const Chain& chain, std::span<const Instruction> candidates) {
  std::vector<const Chain*> chains;
  for (const Instruction& instruction : candidates) {
    if (instruction.chain != nullptr) chains.push_back(instruction.chain);
  }
  return nearest_chain(chain, chains);
}

}  // namespace plumbline
