#include "support/json.h"

#include <limits>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kDepthLimit = 64;
/// An object is a list, in which each key is looked for as it is added.
constexpr size_t kKeyLimit = 20'000;

/// A pass of its own, since the library's parser takes quadratic time when it is watched.
class Screening : public Json::json_sax_t {
 public:
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    std::set<std::string>& keys = open_.back();
    if (!keys.insert(name).second) fail("the key \"{}\" appears twice in one object", name);
    if (keys.size() > kKeyLimit) fail("an object has more than the limit of {} keys", kKeyLimit);
    return true;
  }

  bool parse_error(size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    fail("not valid JSON: {}", abbreviate(message.substr(message.find("] ") + 2), 300));
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }

 private:
  bool open() {
    if (open_.size() > kDepthLimit) fail("nested deeper than the limit of {}", kDepthLimit);
    open_.emplace_back();
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> open_;
};

}  // namespace

JsonInput::JsonInput(std::shared_ptr<const Json> value, std::string place)
    : value_(std::move(value)), place_(std::move(place)) {}

JsonInput JsonInput::parse(std::string_view text) {
  if (trim(text).empty()) fail("the file is empty");
  Screening screening;
  Json::sax_parse(text, &screening);
  return {std::make_shared<const Json>(Json::parse(text)), ""};
}

void JsonInput::reject(std::string_view reason) const {
  if (place_.empty()) fail("{}", reason);
  fail("{}: {}", place_, reason);
}

void JsonInput::require_object() const {
  if (!value_->is_object()) reject("expected an object");
}

void JsonInput::allow_keys(std::initializer_list<std::string_view> keys) const {
  require_object();
  for (const auto& item : value_->items()) {
    if (contains(keys, item.key())) continue;
    reject(fmt::format("unknown key \"{}\" (known: {})", item.key(), join(keys, ", ")));
  }
}

void JsonInput::require_schema_version(uint32_t supported) const {
  const JsonInput version = at("schema_version");
  if (version.number() == supported) return;
  version.reject(fmt::format("version {} is not supported; this program reads version {}",
                             version.number(), supported));
}

std::optional<JsonInput> JsonInput::find(const std::string& key) const {
  require_object();
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return field(key, *found);
}

JsonInput JsonInput::field(const std::string& key, const Json& value) const {
  return {{value_, &value}, place_.empty() ? key : place_ + "." + key};
}

JsonInput JsonInput::at(const std::string& key) const {
  std::optional<JsonInput> found = find(key);
  if (!found) reject(fmt::format("the key \"{}\" is missing", key));
  return std::move(*found);
}

std::vector<std::string> JsonInput::keys() const {
  std::vector<std::string> all;
  for (auto& [key, value] : fields()) all.push_back(std::move(key));
  return all;
}

std::vector<std::pair<std::string, JsonInput>> JsonInput::fields() const {
  require_object();
  std::vector<std::pair<std::string, JsonInput>> all;
  for (const auto& item : value_->items())
    all.emplace_back(item.key(), field(item.key(), item.value()));
  return all;
}

std::vector<JsonInput> JsonInput::items() const {
  if (!value_->is_array()) reject("expected an array");
  std::vector<JsonInput> all;
  for (const Json& item : *value_) {
    all.push_back({{value_, &item}, fmt::format("{}[{}]", place_, all.size())});
  }
  return all;
}

std::vector<JsonInput> JsonInput::nonempty_items() const {
  std::vector<JsonInput> all = items();
  if (all.empty()) reject("must not be empty");
  return all;
}

std::vector<std::string> JsonInput::strings_at(const std::string& key) const {
  std::vector<std::string> strings;
  if (const std::optional<JsonInput> array = find(key)) {
    for (const JsonInput& item : array->nonempty_items()) strings.push_back(item.string());
  }
  return strings;
}

bool JsonInput::is_string() const {
  return value_->is_string();
}

std::string JsonInput::string() const {
  if (!is_string()) reject("expected a string");
  std::string text = value_->get<std::string>();
  if (text.empty()) reject("must not be empty");
  return text;
}

bool JsonInput::boolean() const {
  if (!value_->is_boolean()) reject("expected true or false");
  return value_->get<bool>();
}

uint32_t JsonInput::number() const {
  if (!value_->is_number_unsigned() ||
      value_->get<uint64_t>() > std::numeric_limits<uint32_t>::max()) {
    reject("expected a whole number from 0 to 4294967295");
  }
  return value_->get<uint32_t>();
}

std::string to_text(const Json& json, int indent) {
  // As ASCII, so that no text from an artifact can steer a terminal, nor a CI runner.
  return without_log_commands(json.dump(indent, ' ', true, Json::error_handler_t::replace),
                              "\\u005b");
}

}  // namespace plumbline
