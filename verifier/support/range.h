#pragma once

#include <cstdint>

namespace plumbline {

/// From `begin` up to, and without, `end`.
struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  bool is_empty() const { return begin >= end; }
  bool operator==(const Range&) const = default;
};

}  // namespace plumbline
