#pragma once

#include <cstdint>
#include <initializer_list>

namespace plumbline {

/// A way in which a tool is known to turn a true location into another. limitations/mechanisms.cpp
/// describes each.
enum class Mechanism : uint8_t {
  // On the way to PTX.
  kLinesCounted,
  kCallersDroppedAfterLineZero,
  kCallersNeverWritten,
  kMiddleFramesDropped,
  kNamedAfterKernel,
  // In how ptxas reads PTX.
  kLatestCaller,
  kCallShadowed,
  // In how it writes rows.
  kRowOmitted,
  kCallRowOmitted,
  kFirstUseOfCall,
  kNameKept,
  kFileKept,
  kEntryRowRepeated,
  /// Several of the others, on one chain of a cubin.
  kCombination,
};

class Mechanisms {
 public:
  constexpr Mechanisms() = default;
  constexpr Mechanisms(std::initializer_list<Mechanism> members) {
    for (const Mechanism one : members) bits_ |= 1U << static_cast<uint32_t>(one);
  }

  bool is_empty() const { return bits_ == 0; }
  bool has_several() const { return (bits_ & (bits_ - 1)) != 0; }
  bool has(Mechanism one) const { return (bits_ & Mechanisms{one}.bits_) != 0; }

  Mechanisms operator+(Mechanisms other) const { return from_bits(bits_ | other.bits_); }
  Mechanisms operator-(Mechanisms other) const { return from_bits(bits_ & ~other.bits_); }
  void add(Mechanism one) { *this = *this + Mechanisms{one}; }

 private:
  static Mechanisms from_bits(uint32_t bits) {
    Mechanisms set;
    set.bits_ = bits;
    return set;
  }

  uint32_t bits_ = 0;
};

/// These leave each position right.
inline constexpr Mechanisms kMechanismsOfNames = {Mechanism::kNameKept,
                                                  Mechanism::kNamedAfterKernel};

}  // namespace plumbline
