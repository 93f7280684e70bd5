#pragma once

#include <span>
#include <vector>

#include "model/function.h"

namespace plumbline {

/// One variable at two stages. Either side is null if the other has no counterpart.
struct VariablePair {
  const Variable* earlier = nullptr;
  const Variable* later = nullptr;
};

/// A function, and those of its variables and globals that are to be paired.
struct VariableSide {
  const Function& function;
  std::span<const Variable* const> variables;
};

/// By their names and their functions, and among namesakes by their calls and lines. In the order
/// of the earlier ones; the new ones come last.
std::vector<VariablePair> pair_variables(const VariableSide& earlier, const VariableSide& later);

}  // namespace plumbline
