#include "support/interval_index.h"

#include <algorithm>

namespace plumbline {

IntervalIndex::IntervalIndex(const std::vector<Range>& ranges) {
  nodes_.reserve(ranges.size());
  for (const Range& range : ranges) nodes_.push_back({range, nodes_.size()});
  std::ranges::sort(nodes_, {}, [](const Node& node) { return node.range.begin; });
  summarise(0, nodes_.size());
}

uint64_t IntervalIndex::summarise(size_t first, size_t last) {
  if (first == last) return 0;
  const size_t middle = (first + last) / 2;
  return nodes_[middle].furthest_end = std::max(
             {nodes_[middle].range.end, summarise(first, middle), summarise(middle + 1, last)});
}

std::vector<size_t> IntervalIndex::overlapping(Range wanted) const {
  std::vector<size_t> places;
  any_overlapping(wanted, [&](size_t place) {
    places.push_back(place);
    return false;
  });
  std::ranges::sort(places);
  return places;
}

}  // namespace plumbline
