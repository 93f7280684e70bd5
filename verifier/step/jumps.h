#pragma once

#include <functional>

#include "step/values.h"

namespace plumbline::step {

/// As Discrepancy::has_jumped_in, for a value that was read through the PTX. `is_right` reads it
/// through another entry of its list.
bool has_jumped_in(const FrameView& view, const Value& value,
                   const std::function<bool(const FrameView&)>& is_right);

}  // namespace plumbline::step
