#include "model/constant_index.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace plumbline {
namespace {

/// NaN has no place in an order, so it shares that of infinity.
double key_of(const Literal& literal) {
  const double real = as_real(literal);
  return std::isnan(real) ? std::numeric_limits<double>::infinity() : real;
}

}  // namespace

ConstantIndex::ConstantIndex(std::span<const Instruction> instructions) {
  for (const Instruction& instruction : instructions) {
    const Constant* constant = instruction.constant();
    if (constant == nullptr) continue;
    auto& by_value = by_tolerance_[constant->tolerance];
    by_value.emplace(key_of(constant->value), &instruction);
    if (const auto twin = constant->unsigned_value()) by_value.emplace(key_of(*twin), &instruction);
  }
}

std::vector<const Instruction*> ConstantIndex::instructions_of(const Literal& literal) const {
  const double key = key_of(literal);
  std::vector<const Instruction*> instructions;
  for (const auto& [tolerance, by_value] : by_tolerance_) {
    for (auto near = by_value.lower_bound(key - 2 * tolerance);
         near != by_value.end() && near->first <= key + 2 * tolerance; ++near) {
      if (near->second->constant()->is(literal)) instructions.push_back(near->second);
    }
  }
  std::ranges::sort(instructions);
  return instructions;
}

}  // namespace plumbline
