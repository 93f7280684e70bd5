#include "inspect/snapshot_pins.h"

#include <map>
#include <unordered_map>
#include <utility>

#include "manifest/pinned_code.h"

namespace plumbline {

PinnedCode pin_of(const Artifact& artifact, const Function& function, FrameNamer& namer) {
  PinnedCode pin = blank_pin(artifact, function);
  std::map<PinnedLocation, uint32_t> numbers;
  const auto number_of = [&](const Chain& chain) {
    PinnedLocation location{chain.frame.subprogram != nullptr
                                ? namer.pattern_for(&chain)
                                : ChainPattern{namer.pattern_for_row(chain.frame)}};
    location.columns = pinned_columns(chain, location.chain);
    const auto [known, is_new] = numbers.try_emplace(location, numbers.size());
    if (is_new) pin.locations.push_back(std::move(location));
    return known->second;
  };
  std::unordered_map<const Chain*, std::optional<uint32_t>> by_chain = {{nullptr, std::nullopt}};
  for (const Instruction& instruction : function.instructions) {
    const auto [known, is_new] = by_chain.try_emplace(instruction.chain);
    if (is_new) known->second = number_of(*instruction.chain);
    if (pin.rows.empty() || pin.rows.back().location != known->second)
      pin.rows.push_back({known->second, 0});
    pin.rows.back().count += static_cast<uint32_t>(count_of(function, instruction));
  }
  for (const Scope& call : function.debug.inlined_calls())
    pin.calls.push_back({number_of(pinned_chain(call)), pinned_range(function, call)});
  return pin;
}

}  // namespace plumbline
