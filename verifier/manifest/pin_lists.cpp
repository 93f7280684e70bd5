#include "manifest/pin_lists.h"

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline {
namespace {

/// A part of an item, as a number below `limit`.
uint32_t number_below(size_t limit, std::string_view part, const JsonInput& input) {
  const std::optional<uint32_t> number = number_in<uint32_t>(part);
  if (!number || *number >= limit)
    input.reject(fmt::format("\"{}\" is not a number below {}", abbreviate(part, 40), limit));
  return *number;
}

}  // namespace

std::string rows_text(const PinnedCode& pin) {
  return join(pin.rows, " ", [](const PinnedCode::Run& run) {
    const std::string location = run.location ? std::to_string(*run.location) : "-";
    return run.count == 1 ? location : fmt::format("{}*{}", location, run.count);
  });
}

std::string calls_text(const PinnedCode& pin) {
  return join(pin.calls, " ", [](const PinnedCode::Call& call) {
    return fmt::format("{}@{}-{}", call.location, call.instructions.begin, call.instructions.end);
  });
}

void read_rows(const JsonInput& input, PinnedCode& pin) {
  const std::string text = input.string();
  for (const std::string_view item : split(text, ' ')) {
    const std::string_view location = item.substr(0, item.find('*'));
    PinnedCode::Run& run = pin.rows.emplace_back();
    if (location != "-") run.location = number_below(pin.locations.size(), location, input);
    if (location != item)
      run.count = number_below(UINT32_MAX, item.substr(location.size() + 1), input);
    if (run.count == 0) input.reject("a count is 0");
  }
}

void read_calls(const JsonInput& input, PinnedCode& pin) {
  const std::string text = input.string();
  for (const std::string_view item : split(text, ' ')) {
    const std::vector<std::string_view> halves = split(item, '@');
    const std::vector<std::string_view> ends = split(halves.size() == 2 ? halves[1] : "", '-');
    if (ends.size() != 2) input.reject("expected LOCATION@FIRST-END");
    pin.calls.push_back(
        {number_below(pin.locations.size(), halves[0], input),
         {number_below(UINT32_MAX, ends[0], input), number_below(UINT32_MAX, ends[1], input)}});
  }
}

}  // namespace plumbline
