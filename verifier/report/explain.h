#pragma once

#include <string>
#include <string_view>

#include "limitations/limitation.h"

namespace plumbline {

/// Every rule, limitation and gap, a line each.
std::string explain_all(const LimitationTable& table);

/// Throws Error if `id` is none of those.
std::string explain(std::string_view id, const LimitationTable& table);

}  // namespace plumbline
