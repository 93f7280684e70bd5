#include "tileir/encoder.h"

#include "tileir/layout.h"

namespace plumbline::tileir {

void Encoder::require(Version since, std::string_view feature) const {
  if (version() < since) {
    fail("bytecode {} cannot express {}, which needs {}", version().text(), feature, since.text());
  }
}

void Encoder::operator()(uint64_t number) {
  for (; number >= 0x80; number >>= 7) byte(number | 0x80);
  byte(number);
}

void Encoder::operator()(const Attribute& attribute) {
  (*this)(attribute.kind);
  transfer_attribute(*this, attribute);
}

void Encoder::pad_to(uint64_t alignment) {
  while (bytes_.size() % alignment != 0) byte(0xcb);
}

void Encoder::presence(const std::optional<uint64_t>& field, Version since) {
  added_in(since, field ? 1 : 0, "a type's optional field");
}

void Encoder::optional_enum(const std::optional<uint64_t>& field, std::string_view enum_name) {
  if (!field) return;
  enumeration(enum_name).require(*field, version());
  (*this)(*field);
}

void Encoder::optional_pair(const std::optional<int64_t>& first,
                            const std::optional<int64_t>& second) {
  byte((first ? 1 : 0) | (second ? 2 : 0));
  if (first) zigzag(*first);
  if (second) zigzag(*second);
}

void Encoder::dictionary(const std::vector<StringId>& keys, const std::vector<Attribute>& items) {
  (*this)(keys.size());
  for (size_t index = 0; index < keys.size(); ++index) {
    (*this)(keys[index]);
    (*this)(items.at(index));
  }
}

void Encoder::added_in(Version since, uint64_t number, std::string_view feature) {
  if (number != 0) require(since, feature);
  if (version() >= since) (*this)(number);
}

}  // namespace plumbline::tileir
