#pragma once

#include <span>
#include <string_view>

#include "links/mechanism.h"

namespace plumbline {

/// A mechanism as a table names it.
struct NamedMechanism {
  Mechanism mechanism;
  /// Stable.
  std::string_view name;
  std::string_view description;
};

std::span<const NamedMechanism> all_mechanisms();

}  // namespace plumbline
