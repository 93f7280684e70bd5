#include "manifest/nearest.h"

#include <algorithm>
#include <tuple>

namespace plumbline {
namespace {

/// The first index with the least distance, which is worked out only where its bound allows that.
template <typename Bound, typename Distance>
size_t nearest_index(size_t count, const Bound& bound_of, const Distance& distance_of) {
  std::vector<double> bounds(count);
  for (size_t index = 0; index < count; ++index) bounds[index] = bound_of(index);
  size_t nearest = std::ranges::min_element(bounds) - bounds.begin();
  std::pair<double, double> least = distance_of(nearest);
  for (size_t index = 0; index < count; ++index) {
    if (bounds[index] > least.first) continue;
    const std::pair<double, double> distance = distance_of(index);
    if (std::tie(distance, index) < std::tie(least, nearest))
      std::tie(least, nearest) = std::tie(distance, index);
  }
  return nearest;
}

}  // namespace

std::optional<Chain> NearestFinder::chain_for(const ChainPattern& pattern,
                                              const std::vector<InstructionChain>& candidates) {
  if (candidates.empty() || !budget_.spend(candidates.size())) return std::nullopt;
  const ChainPattern innermost = {pattern.front(), {.is_gap = true}};
  const auto bound = [&](size_t at) {
    return matcher_.least_distance(pattern, &candidates[at].chain);
  };
  const auto distance = [&](size_t at) {
    const Chain* chain = &candidates[at].chain;
    return std::pair(matcher_.distance(pattern, chain), matcher_.distance(innermost, chain));
  };
  return candidates[nearest_index(candidates.size(), bound, distance)].chain;
}

EntryOutcome::Unexpected NearestFinder::pattern_for(const ManifestEntry& entry,
                                                    const Instruction& instruction,
                                                    const std::vector<Chain>& chains) {
  if (chains.empty()) return {.instruction = &instruction, .nearest = &entry.chains.front()};
  const size_t patterns = entry.chains.size();
  if (!budget_.spend(chains.size() * patterns)) return {&instruction, chains.front()};
  const auto bound = [&](size_t at) {
    return matcher_.least_distance(entry.chains[at % patterns], &chains[at / patterns]);
  };
  const auto distance = [&](size_t at) {
    return std::pair(matcher_.distance(entry.chains[at % patterns], &chains[at / patterns]), 0.0);
  };
  const size_t nearest = nearest_index(chains.size() * patterns, bound, distance);
  return {&instruction, chains[nearest / patterns], &entry.chains[nearest % patterns]};
}

}  // namespace plumbline
