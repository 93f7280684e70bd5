#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

/// The first entry that is at fault, with what is wrong. Null if there is none.
std::pair<const Location*, std::string_view> first_bad_entry(const Variable& variable) {
  std::vector<const Location*> entries;
  for (const Location& entry : variable.locations) {
    if (entry.is_stray) return {&entry, "has an address outside its function"};
    if (entry.range.begin > entry.range.end)
      return {&entry, "has a range that ends before it starts"};
    if (!entry.range.is_empty() && entry.storage.is_understood()) entries.push_back(&entry);
  }
  std::ranges::sort(entries, {},
                    [](const Location* one) { return std::pair(one->range.begin, one); });
  const auto clash = std::ranges::adjacent_find(entries, [](const Location* one,
                                                            const Location* next) {
    return one->range.end > next->range.begin && describe(one->storage) != describe(next->storage);
  });
  if (clash == entries.end()) return {};
  return {*clash, "has two places for one instruction"};
}

void check_malformed_location_list(const FunctionSubject& subject, Findings& findings) {
  for (const Variable* variable : subject.variables->all) {
    if (!variable->has_list) continue;
    if (const auto [entry, fault] = first_bad_entry(*variable); entry != nullptr) {
      findings.push_back(
          {.message = fmt::format("the location list of {} {}", describe(*variable), fault),
           .variable = variable,
           .location = entry});
    }
  }
}

}  // namespace

extern constexpr Rule kMalformedLocationList = {
    .id = "malformed-location-list",
    .severity = Severity::kError,
    .summary =
        "The ranges of a location list lie in their function, run forwards and do not overlap.",
    .explanation =
        "A debugger takes the first entry that covers an address. An entry whose end is lost "
        "covers nothing, so the variable is optimized out; one whose start is lost covers too "
        "much. A range may be empty, and may run past the end of its scope.",
    .needs = Need::kVariables,
    .judge_function = check_malformed_location_list,
};

}  // namespace plumbline::rules
