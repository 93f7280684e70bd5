#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "rules/rule.h"

namespace plumbline {

/// For the predicates that take lines, where a finding has no offset of its own.
inline constexpr auto kAssertOffsets = std::to_array<uint32_t>({3, 4, 5, 6, 7, 10});

/// How a finding differs from the truth, whatever the versions and whatever the table says.
struct Shape {
  /// A predicate that holds for it, with the operation after a colon if it takes one. May be empty.
  std::string symptom;
  /// The offset, for such a predicate.
  std::optional<uint32_t> lines_late;
};

Shape classify(const FunctionSubject& subject, const Finding& finding);

}  // namespace plumbline
