#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace plumbline {

using Json = nlohmann::ordered_json;

/// A value in a JSON document that a person wrote. Whatever is not as asked throws an Error that
/// says where it is, as in `kernels[0].expect[2].op`.
class JsonInput {
 public:
  /// Refuses a repeated key, which would silently hide the first.
  static JsonInput parse(std::string_view text);

  /// Requires an object with no key outside `keys`.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  /// Requires `schema_version` to be `supported`.
  void require_schema_version(uint32_t supported) const;

  JsonInput at(const std::string& key) const;
  std::optional<JsonInput> find(const std::string& key) const;
  /// An object's keys, in the order of the file.
  std::vector<std::string> keys() const;
  /// An object's keys with their values, in the order of the file.
  std::vector<std::pair<std::string, JsonInput>> fields() const;
  std::vector<JsonInput> items() const;
  std::vector<JsonInput> nonempty_items() const;
  /// The strings of a non-empty array under `key`; none if the key is absent.
  std::vector<std::string> strings_at(const std::string& key) const;

  bool is_string() const;
  /// Not empty.
  std::string string() const;
  bool boolean() const;
  uint32_t number() const;
  const Json& raw() const { return *value_; }
  const std::string& place() const { return place_; }

  [[noreturn]] void reject(std::string_view reason) const;

 private:
  JsonInput(std::shared_ptr<const Json> value, std::string place);
  void require_object() const;
  JsonInput field(const std::string& key, const Json& value) const;

  std::shared_ptr<const Json> value_;
  std::string place_;
};

/// On one line if `indent` is negative. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& json, int indent);

}  // namespace plumbline
