#include "limitations/predicates.h"

#include <algorithm>

#include "limitations/distortion.h"

namespace plumbline {

const Predicate* find_predicate(std::string_view name) {
  for (const std::span<const Predicate> group :
       {predicates_on_lines(), predicates_on_callers(), predicates_on_names(),
        predicates_on_front_ends(), predicates_on_variables(), predicates_on_values()}) {
    const auto found = std::ranges::find(group, name, &Predicate::name);
    if (found != group.end()) return &*found;
  }
  return nullptr;
}

const Predicate& predicate_named(std::string_view symptom) {
  static constexpr Predicate kUnknown;
  const Predicate* found = find_predicate(symptom);
  return found != nullptr ? *found : kUnknown;
}

}  // namespace plumbline
