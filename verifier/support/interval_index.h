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
  /// Whether `test` holds for one of those places. They come in no order.
  template <typename Test>
  bool any_overlapping(Range wanted, const Test& test) const {
    return any_among(0, nodes_.size(), wanted, test);
  }

 private:
  struct Node {
    Range range;
    size_t place = 0;
    /// The furthest end of the nodes that this one is the middle of.
    uint64_t furthest_end = 0;
  };

  uint64_t summarise(size_t first, size_t last);

  template <typename Test>
  bool any_among(size_t first, size_t last, Range wanted, const Test& test) const {
    while (first < last) {
      const size_t middle = (first + last) / 2;
      const Node& node = nodes_[middle];
      if (node.furthest_end <= wanted.begin) return false;
      if (node.range.begin < wanted.end && ((wanted.begin < node.range.end && test(node.place)) ||
                                            any_among(middle + 1, last, wanted, test)))
        return true;
      last = middle;
    }
    return false;
  }

  /// By their beginnings, which makes a search tree of each middle and its two halves.
  std::vector<Node> nodes_;
};

}  // namespace plumbline
