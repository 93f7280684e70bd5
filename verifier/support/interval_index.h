#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/range.h"

namespace plumbline {

/// Finds the ranges that overlap another, without looking at the rest.
class IntervalIndex {
 public:
  IntervalIndex() = default;
  explicit IntervalIndex(const std::vector<Range>& ranges);

  /// The ranges' places in the list that was given, rising.
  std::vector<size_t> overlapping(Range wanted) const;

 private:
  struct Node {
    Range range;
    size_t place = 0;
    /// The furthest end of the nodes that this one is the middle of.
    uint64_t furthest_end = 0;
  };

  uint64_t summarise(size_t first, size_t last);
  void collect(size_t first, size_t last, Range wanted, std::vector<size_t>& places) const;

  /// By their beginnings, which makes a search tree of each middle and its two halves.
  std::vector<Node> nodes_;
};

}  // namespace plumbline
