#pragma once

#include <optional>
#include <string_view>

#include "syntax/tree.h"

/// The values that literals spell. Each function gives nothing for a malformed one.
namespace plumbline::compiler {

std::optional<LiteralValue> number_value(std::string_view token);

/// `token` has its prefix and quotes.
std::optional<LiteralValue> string_value(std::string_view token);

/// The text between the replacement fields of an f-string.
std::optional<LiteralValue> format_text_value(std::string_view text, bool is_raw);

}  // namespace plumbline::compiler
