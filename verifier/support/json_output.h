#pragma once

#include <optional>
#include <string_view>

#include <nlohmann/json.hpp>

#include "support/json.h"

/// For the few sources that write JSON; it brings in the whole library.
namespace plumbline {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json null_if_empty(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

template <typename Items, typename Convert>
Json json_array(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace plumbline
