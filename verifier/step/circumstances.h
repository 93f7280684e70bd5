#pragma once

#include <functional>
#include <optional>

#include "rules/discrepancy.h"
#include "step/values.h"

/// Works out the fields of a Discrepancy that limitations go by.
namespace plumbline::step {

/// How an expression read when it was last right.
struct RightReading {
  const Location* location = nullptr;
  uint64_t bits = 0;
  uint32_t line = 0;
};

/// For a value that is wrong in the PTX. `is_right` reads it again through another view.
void add_circumstances(const FrameView& ptx, const Value& value,
                       const std::optional<RightReading>& last,
                       const std::function<bool(const FrameView&)>& is_right, Discrepancy& seen);

/// For one that is wrong only in the cubin. `late_place` is the PTX that the machine code at the
/// stop was made for.
void add_differences(const SourceFrame& ptx, const Value& right, const SourceFrame& cubin,
                     const Value& wrong, uint64_t late_place, Discrepancy& seen);

}  // namespace plumbline::step
