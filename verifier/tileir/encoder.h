#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tileir/module.h"

namespace plumbline::tileir {

/// Writes bytecode's encodings, for layout.h. It refuses what its version cannot express.
class Encoder {
 public:
  explicit Encoder(const Module& module) : module_(module) {}

  const std::string& bytes() const { return bytes_; }
  Version version() const { return module_.version; }
  unsigned bits_of(TypeId type) const { return type_info(module_.types[type].kind).bits; }
  void require(Version since, std::string_view feature) const;

  void operator()(uint64_t number);
  template <typename Id>
    requires std::is_enum_v<Id>
  void operator()(Id id) {
    (*this)(static_cast<uint64_t>(id));
  }
  void operator()(const Attribute& attribute);

  void raw(std::string_view bytes) { bytes_ += bytes; }
  void byte(uint64_t number) { bytes_ += static_cast<char>(number); }
  void zigzag(uint64_t number) { (*this)((number << 1) ^ (0 - (number >> 63))); }
  void pad_to(uint64_t alignment);
  void presence(const std::optional<uint64_t>& field, Version since);
  void optional_enum(const std::optional<uint64_t>& field, std::string_view enum_name);
  void optional_pair(const std::optional<int64_t>& first, const std::optional<int64_t>& second);
  void dictionary(const std::vector<StringId>& keys, const std::vector<Attribute>& items);
  void added_in(Version since, uint64_t number, std::string_view feature);

  template <typename Stored>
  void fixed(Stored number) {
    raw({reinterpret_cast<const char*>(&number), sizeof number});
  }
  template <typename Item>
  void each(const std::vector<Item>& items) {
    (*this)(items.size());
    for (const Item& item : items) (*this)(item);
  }
  template <typename Stored>
  void list(const std::vector<int64_t>& numbers) {
    (*this)(numbers.size());
    for (const int64_t number : numbers) fixed(static_cast<Stored>(number));
  }
  template <typename Stored>
  void aligned_array(const std::vector<uint64_t>& numbers) {
    (*this)(numbers.size());
    pad_to(sizeof(Stored));
    for (const uint64_t number : numbers) fixed(static_cast<Stored>(number));
  }
  /// Start offsets, then what `write(encoder, item)` gives for each item.
  template <typename Offset, typename Item, typename Write>
  void table(const std::vector<Item>& items, const Write& write) {
    Encoder data(module_);
    std::vector<uint64_t> starts;
    for (const Item& item : items) {
      starts.push_back(data.bytes().size());
      write(data, item);
    }
    aligned_array<Offset>(starts);
    raw(data.bytes());
  }

 private:
  const Module& module_;
  std::string bytes_;
};

}  // namespace plumbline::tileir
