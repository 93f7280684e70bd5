#pragma once

#include <string>
#include <vector>

#include "step/values.h"

namespace plumbline::step {

/// A number, a pointer or the like in a variable, with the expression that leads to it.
struct Leaf {
  std::string key;
  Scalar scalar;
  bool is_pointer = false;
};

/// The leaves of each variable in scope. They take in the first few elements of an array, and what
/// a pointer leads to, but not what that points to.
std::vector<Leaf> leaves_of(const FrameView& view);

}  // namespace plumbline::step
