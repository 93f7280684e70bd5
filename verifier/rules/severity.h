#pragma once

#include <cstdint>
#include <string_view>

namespace plumbline {

enum class Severity : uint8_t { kNote, kWarning, kError };

std::string_view to_string(Severity severity);

}  // namespace plumbline
