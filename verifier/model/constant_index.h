#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/artifact.h"

namespace plumbline {

/// Finds constants by value. It points into the instructions.
class ConstantIndex {
 public:
  explicit ConstantIndex(std::span<const Instruction> instructions);

  /// The instructions whose constant `is` the literal, in their order.
  std::vector<const Instruction*> instructions_of(const Literal& literal) const;

 private:
  /// Each type and magnitude has a tolerance of its own, and there are few of those.
  std::map<double, std::multimap<double, const Instruction*>> by_tolerance_;
};

}  // namespace plumbline
