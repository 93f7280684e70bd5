#include "inspect/snapshot_pins.h"

#include <map>
#include <utility>

#include "manifest/pinned_code.h"

namespace plumbline {

PinnedCode pin_of(const Artifact& artifact, const Function& function, FrameNamer& namer) {
  PinnedCode pin = blank_pin(artifact, function);
  std::map<PinnedLocation, uint32_t> numbers;
  const auto number_of = [&](const Chain& chain, uint32_t lines_late = 0) {
    PinnedLocation location{chain.frame.subprogram != nullptr
                                ? namer.pattern_for(&chain)
                                : ChainPattern{namer.pattern_for_row(chain.frame)}};
    // A counted line of assembly moves with its statement, and not with the line that it lands on.
    if (lines_late != 0) location.chain.front() = namer.pattern_after(chain.frame, lines_late);
    location.columns = pinned_columns(chain, location.chain);
    const auto [known, is_new] = numbers.try_emplace(location, numbers.size());
    if (is_new) pin.locations.push_back(std::move(location));
    return known->second;
  };
  std::map<std::pair<const Chain*, uint32_t>, std::optional<uint32_t>> by_chain;
  for (const Instruction& instruction : function.instructions) {
    const uint32_t lines_late = instruction.lines_into_assembly();
    const auto [known, is_new] = by_chain.try_emplace({instruction.chain, lines_late});
    if (is_new && instruction.chain != nullptr)
      known->second = number_of(*instruction.chain, lines_late);
    if (pin.rows.empty() || pin.rows.back().location != known->second)
      pin.rows.push_back({known->second, 0});
    pin.rows.back().count += static_cast<uint32_t>(count_of(function, instruction));
  }
  for (const Scope& call : function.debug.inlined_calls())
    pin.calls.push_back({number_of(pinned_chain(call)), pinned_range(function, call)});
  return pin;
}

}  // namespace plumbline
