#pragma once

#include "manifest/manifest.h"
#include "support/json.h"

/// How frames and values are written in manifests, dumps and reports alike.
namespace plumbline {

/// Every field, with null for one that is absent.
Json frame_json(const FramePattern& frame);
/// A number, or "inf", "-inf" or "nan".
Json literal_json(const Literal& literal);

/// What `parse` makes of the word under `key`; nothing if there is no such key. `choices` are for
/// the error.
template <typename Parse>
auto word_at(const JsonInput& input, const std::string& key, const Parse& parse,
             std::string_view choices) {
  const std::optional<JsonInput> word = input.find(key);
  const auto parsed = word ? parse(word->string()) : std::nullopt;
  if (word && !parsed) word->reject("expected " + std::string(choices));
  return parsed;
}

inline std::optional<AddressClass> address_class_at(const JsonInput& input) {
  return word_at(input, "address_class", parse_address_class,
                 "none, generic, global, shared, local, constant, parameter or register");
}

}  // namespace plumbline
