#include "tileir/decoder.h"

#include "tileir/layout.h"

namespace plumbline::tileir {

unsigned Decoder::bits_of(TypeId type) const {
  const TypeInfo& info = type_info(module_.types[type].kind);
  if (info.bits == 0) fail("a number has the type {}", info.name);
  return info.bits;
}

void Decoder::operator()(Attribute& attribute) {
  const uint64_t tag = uleb();
  if (tag > UINT8_MAX) fail("unknown attribute tag {}", tag);
  if (++depth_ > kNestingLimit) fail("attributes nest deeper than the limit of {}", kNestingLimit);
  attribute.kind = static_cast<AttributeKind>(tag);
  transfer_attribute(*this, attribute);
  --depth_;
}

void Decoder::zigzag(uint64_t& number) {
  const uint64_t encoded = uleb();
  number = (encoded >> 1) ^ (0 - (encoded & 1));
}

void Decoder::presence(std::optional<uint64_t>& field, Version since) {
  const uint64_t flags = version() >= since ? uleb() : 0;
  if (flags > 1) fail("unknown flags {:#x} in a type", flags);
  if (flags == 1) field.emplace();
}

void Decoder::optional_enum(std::optional<uint64_t>& field, std::string_view enum_name) {
  if (field) enumeration(enum_name).require(field.emplace(uleb()), version());
}

void Decoder::optional_pair(std::optional<int64_t>& first, std::optional<int64_t>& second) {
  const uint8_t mask = byte();
  if (mask > 3) fail("unknown flags {:#x} in an attribute", mask);
  const auto signed_number = [&] {
    uint64_t number = 0;
    zigzag(number);
    return static_cast<int64_t>(number);
  };
  if ((mask & 1) != 0) first = signed_number();
  if ((mask & 2) != 0) second = signed_number();
}

void Decoder::dictionary(std::vector<StringId>& keys, std::vector<Attribute>& items) {
  for (size_t left = count(); left > 0; --left) {
    (*this)(keys.emplace_back());
    (*this)(items.emplace_back());
  }
}

void Decoder::require_end() const {
  if (!at_end()) fail("{} unexpected bytes at offset {}", remaining(), offset());
}

uint32_t Decoder::narrow(uint64_t id) {
  if (id > UINT32_MAX) fail("id {} does not exist", id);
  return static_cast<uint32_t>(id);
}

std::vector<std::string_view> Decoder::cut_rest_at(const std::vector<uint64_t>& starts) {
  const std::string_view data = take_rest();
  std::vector<std::string_view> items;
  for (size_t index = 0; index < starts.size(); ++index) {
    const uint64_t end = index + 1 < starts.size() ? starts[index + 1] : data.size();
    if (starts[index] > end || end > data.size()) fail("item {} lies outside its table", index);
    items.push_back(data.substr(starts[index], end - starts[index]));
  }
  return items;
}

}  // namespace plumbline::tileir
