#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace plumbline {

static_assert(std::endian::native == std::endian::little, "every format read is little-endian");

/// Reads little-endian fields in order. Reading past the end throws Error.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes) : bytes_(bytes) {}

  size_t offset() const { return offset_; }
  size_t remaining() const { return bytes_.size() - offset_; }
  bool at_end() const { return remaining() == 0; }

  std::string_view take(uint64_t size) {
    if (size > remaining()) fail_truncated(size);
    const std::string_view taken(bytes_.data() + offset_, size);
    offset_ += size;
    return taken;
  }
  std::string_view take_rest() { return take(remaining()); }

  template <typename Integer>
  Integer fixed() {
    Integer value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  uint8_t byte() { return fixed<uint8_t>(); }

  uint64_t uleb() {
    if (at_end() || static_cast<uint8_t>(bytes_[offset_]) >= 0x80) return long_uleb();
    return bytes_[offset_++];
  }
  int64_t sleb() {
    if (at_end() || static_cast<uint8_t>(bytes_[offset_]) >= 0x80) return long_sleb();
    return (bytes_[offset_++] ^ 0x40) - 0x40;
  }
  /// A ULEB count of items of at least `item_size` bytes, so it is safe to allocate that many.
  size_t count(size_t item_size = 1);
  std::string_view c_string();
  void align_to(uint64_t alignment);

 private:
  uint64_t long_uleb();
  int64_t long_sleb();
  [[noreturn]] void fail_truncated(uint64_t wanted) const;

  std::string_view bytes_;
  size_t offset_ = 0;
};

/// The NUL-terminated string at `offset` of a string table.
std::string_view string_at(std::string_view table, uint64_t offset);

}  // namespace plumbline
