#include "links/links.h"

#include <algorithm>

namespace plumbline {

std::span<const Link> Links::of(const Instruction& instruction) const {
  if (instruction.is_in_callee() || all.empty() ||
      all.front().instruction->code != instruction.code)
    return {};
  const auto [first, end] = std::ranges::equal_range(
      all, instruction.index, {}, [](const Link& link) { return link.instruction->index; });
  return {first, end};
}

std::span<const PredictedRow> Links::predicted_in(Range range) const {
  auto first = std::ranges::upper_bound(predicted_rows, range.begin, {}, &PredictedRow::begin);
  if (first != predicted_rows.begin()) --first;
  return {first, std::ranges::lower_bound(predicted_rows, range.end, {}, &PredictedRow::begin)};
}

}  // namespace plumbline
