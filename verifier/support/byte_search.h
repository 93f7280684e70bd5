#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace plumbline {

/// Finds the bytes of a text that are among `Bytes`, or with `IsAmong` false the others. It tests
/// 64 at once and keeps the result, so unlike `find` it is quick where the hits lie close together.
template <bool IsAmong, char... Bytes>
class ByteSearch {
 public:
  explicit ByteSearch(std::string_view text) : text_(text), hits_(hits_from(0)) {}

  /// The offset of the first hit from `from` on, or the size of the text.
  size_t next(size_t from) {
    if (const size_t passed = from - block_; passed < kBlock && hits_ >> passed != 0)
      return from + std::countr_zero(hits_ >> passed);
    return next_in_another_block(from);
  }

  /// Calls `take` with the offset of each hit.
  template <typename Take>
  void for_each(const Take& take) const {
    for (size_t block = 0; block < text_.size(); block += kBlock) {
      // The processor's own reading ahead stops at the end of each page.
      __builtin_prefetch(&text_[std::min(block + 32 * kBlock, text_.size() - 1)]);
      for (uint64_t hits = hits_from(block); hits != 0; hits &= hits - 1)
        take(block + std::countr_zero(hits));
    }
  }

 private:
  static constexpr size_t kBlock = 64;
  using Lanes = char __attribute__((vector_size(16)));

  /// The top bit of each lane.
  static uint64_t bits_of(Lanes lanes) {
#ifdef __SSE2__
    return __builtin_ia32_pmovmskb128(lanes);
#else
    uint64_t bits = 0;
    for (size_t lane = 0; lane < sizeof lanes; ++lane) bits |= uint64_t{lanes[lane] != 0} << lane;
    return bits;
#endif
  }

  static uint64_t hits_in(const char* block) {
    uint64_t hits = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < kBlock; at += sizeof(Lanes)) {
      Lanes lanes;
      std::memcpy(&lanes, block + at, sizeof lanes);
      hits |= bits_of(std::bit_cast<Lanes>(((lanes == Bytes) | ...))) << at;
    }
    return IsAmong ? hits : ~hits;
  }

  uint64_t hits_from(size_t block) const {
    const size_t left = text_.size() - block;
    if (left >= kBlock) return hits_in(text_.data() + block);
    std::array<char, kBlock> last{};
    text_.copy(last.data(), left, block);
    return hits_in(last.data()) & ((uint64_t{1} << left) - 1);
  }

  size_t next_in_another_block(size_t from) {
    if (from - block_ < kBlock) from = block_ + kBlock;
    for (; from < text_.size(); from += kBlock) {
      block_ = from;
      hits_ = hits_from(from);
      if (hits_ != 0) return from + std::countr_zero(hits_);
    }
    return text_.size();
  }

  std::string_view text_;
  /// Where the 64 bytes start that `hits_` has a bit for.
  size_t block_ = 0;
  uint64_t hits_;
};

template <char... Bytes>
using SearchFor = ByteSearch<true, Bytes...>;
template <char... Bytes>
using SearchPast = ByteSearch<false, Bytes...>;

}  // namespace plumbline
