#include "support/byte_cursor.h"

#include "support/error.h"

namespace plumbline {

uint64_t ByteCursor::long_uleb() {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const uint64_t next = byte();
    if (shift == 63 && next > 1) fail("the number at offset {} exceeds 64 bits", offset_ - 10);
    value |= (next & 0x7f) << shift;
    if (next < 0x80) return value;
  }
}

int64_t ByteCursor::long_sleb() {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const uint64_t next = byte();
    value |= (next & 0x7f) << shift;
    if (next >= 0x80) continue;
    if ((next & 0x40) != 0 && shift + 7 < 64) value |= ~uint64_t{0} << (shift + 7);
    return static_cast<int64_t>(value);
  }
  fail("the number at offset {} exceeds 64 bits", offset_ - 10);
}

size_t ByteCursor::count(size_t item_size) {
  const uint64_t items = uleb();
  if (items > remaining() / item_size) {
    fail("truncated: {} items at offset {} do not fit in the {} bytes left", items, offset_,
         remaining());
  }
  return items;
}

std::string_view ByteCursor::c_string() {
  const size_t end = bytes_.find('\0', offset_);
  if (end == std::string_view::npos) fail("truncated: the string at offset {} has no end", offset_);
  const std::string_view text = take(end - offset_);
  take(1);
  return text;
}

void ByteCursor::align_to(uint64_t alignment) {
  take((alignment - offset_ % alignment) % alignment);
}

void ByteCursor::fail_truncated(uint64_t wanted) const {
  fail("truncated: {} bytes wanted at offset {}, {} left", wanted, offset_, remaining());
}

std::string_view string_at(std::string_view table, uint64_t offset) {
  if (offset >= table.size()) fail("string offset {} is outside its table", offset);
  ByteCursor cursor(table);
  cursor.take(offset);
  return cursor.c_string();
}

}  // namespace plumbline
