#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "support/byte_cursor.h"
#include "tileir/module.h"

namespace plumbline::tileir {

/// Regions in regions, and attributes in attributes.
constexpr unsigned kNestingLimit = 256;

/// Reads bytecode's encodings, for layout.h. Ids are checked against the module's tables, but for
/// type and debug ids, which may point forwards.
class Decoder : public ByteCursor {
 public:
  Decoder(std::string_view bytes, const Module& module) : ByteCursor(bytes), module_(module) {}

  Version version() const { return module_.version; }
  unsigned bits_of(TypeId type) const;

  void operator()(uint64_t& number) { number = uleb(); }
  void operator()(StringId& id) { id = module_.strings.id(uleb()); }
  void operator()(ConstantId& id) { id = module_.constants.id(uleb()); }
  void operator()(TypeId& id) { id = TypeId{narrow(uleb())}; }
  void operator()(DebugId& id) { id = DebugId{narrow(uleb())}; }
  void operator()(Attribute& attribute);

  using ByteCursor::byte;
  void byte(uint64_t& number) { number = byte(); }
  void zigzag(uint64_t& number);
  void presence(std::optional<uint64_t>& field, Version since);
  void optional_enum(std::optional<uint64_t>& field, std::string_view enum_name);
  void optional_pair(std::optional<int64_t>& first, std::optional<int64_t>& second);
  void dictionary(std::vector<StringId>& keys, std::vector<Attribute>& items);
  void added_in(Version since, uint64_t& number, std::string_view /*feature*/) {
    number = version() >= since ? uleb() : 0;
  }

  template <typename Item>
  void each(std::vector<Item>& items) {
    for (size_t left = count(); left > 0; --left) (*this)(items.emplace_back());
  }
  template <typename Stored>
  void list(std::vector<int64_t>& numbers) {
    for (size_t left = count(sizeof(Stored)); left > 0; --left) numbers.push_back(fixed<Stored>());
  }
  /// A count, padding, then the numbers. An empty array at the end may lack its padding.
  template <typename Stored>
  std::vector<uint64_t> aligned_array() {
    std::vector<uint64_t> numbers(count(sizeof(Stored)));
    if (!at_end()) align_to(sizeof(Stored));
    for (uint64_t& number : numbers) number = fixed<Stored>();
    return numbers;
  }
  /// Start offsets, then items that fill the rest.
  template <typename Offset>
  std::vector<std::string_view> table() {
    return cut_rest_at(aligned_array<Offset>());
  }

  void require_end() const;
  static uint32_t narrow(uint64_t id);

 private:
  std::vector<std::string_view> cut_rest_at(const std::vector<uint64_t>& starts);

  const Module& module_;
  unsigned depth_ = 0;
};

}  // namespace plumbline::tileir
