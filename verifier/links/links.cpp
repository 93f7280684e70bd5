#include "links/links.h"

#include <algorithm>

namespace plumbline {

std::span<const Link> Links::of(const Instruction& instruction) const {
  const auto [first, end] = std::ranges::equal_range(all, &instruction, {}, &Link::instruction);
  return {first, end};
}

}  // namespace plumbline
