#include "support/interval_index.h"

#include <algorithm>
#include <numeric>

namespace plumbline {

IntervalIndex::IntervalIndex(const std::vector<Range>& ranges) {
  nodes_.reserve(ranges.size());
  for (const Range& range : ranges) nodes_.push_back({range, nodes_.size()});
  std::ranges::sort(nodes_, {}, [](const Node& node) { return node.range.begin; });
  summarise(0, nodes_.size());
}

uint64_t IntervalIndex::summarise(size_t first, size_t last) {
  if (first == last) return 0;
  const size_t middle = std::midpoint(first, last);
  return nodes_[middle].furthest_end = std::max(
             {nodes_[middle].range.end, summarise(first, middle), summarise(middle + 1, last)});
}

void IntervalIndex::collect(size_t first, size_t last, Range wanted,
                            std::vector<size_t>& places) const {
  if (first == last) return;
  const size_t middle = std::midpoint(first, last);
  const Node& node = nodes_[middle];
  if (node.furthest_end <= wanted.begin) return;
  collect(first, middle, wanted, places);
  if (node.range.begin >= wanted.end) return;
  if (wanted.begin < node.range.end) places.push_back(node.place);
  collect(middle + 1, last, wanted, places);
}

std::vector<size_t> IntervalIndex::overlapping(Range wanted) const {
  std::vector<size_t> places;
  collect(0, nodes_.size(), wanted, places);
  std::ranges::sort(places);
  return places;
}

}  // namespace plumbline
