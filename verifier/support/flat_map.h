#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

/// Hash tables that only grow. Those of the standard library allocate each entry and divide for
/// each search, which is too slow for what is done for every row.
namespace plumbline {

/// Keeps its keys in the order in which they came. Their addresses last if `Keys` is a deque.
template <typename Key, typename Hash = std::hash<Key>, typename Keys = std::vector<Key>>
class FlatSet {
 public:
  /// The key's index among `keys`, and whether it is new.
  std::pair<size_t, bool> insert(const Key& key) {
    if (count_ * 2 >= slots_.size()) grow(count_ * 2);
    const uint32_t hash = hash_of(key);
    Slot& slot = slots_[place_of(key, hash)];
    if (slot.number != 0) return {slot.number - 1, false};
    keys_.push_back(key);
    slot = {hash, ++count_};
    return {count_ - 1, true};
  }

  bool contains(const Key& key) const {
    return count_ != 0 && slots_[place_of(key, hash_of(key))].number != 0;
  }

  void reserve(size_t count) {
    if (count * 2 > slots_.size()) grow(count);
  }

  const Keys& keys() const { return keys_; }

 private:
  struct Slot {
    uint32_t hash = 0;
    /// The key's index plus 1; 0 in an empty slot.
    uint32_t number = 0;
  };

  /// The hash of an address or a number is that itself, so its bits are mixed here.
  static uint32_t hash_of(const Key& key) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return static_cast<uint32_t>(Hash()(key) * kGoldenRatio >> 32U);
  }

  size_t first_place(uint32_t hash) const { return hash * slots_.size() >> 32U; }
  size_t next_place(size_t place) const { return (place + 1) & (slots_.size() - 1); }

  /// The slot that holds the key, or else the empty one where it belongs.
  size_t place_of(const Key& key, uint32_t hash) const {
    size_t place = first_place(hash);
    while (slots_[place].number != 0 &&
           (slots_[place].hash != hash || keys_[slots_[place].number - 1] != key))
      place = next_place(place);
    return place;
  }

  void grow(size_t count) {
    const size_t size = std::bit_ceil(std::max<size_t>(count * 2, 32));
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.number == 0) continue;
      size_t place = first_place(slot.hash);
      while (slots_[place].number != 0) place = next_place(place);
      slots_[place] = slot;
    }
  }

  std::vector<Slot> slots_;
  Keys keys_;
  uint32_t count_ = 0;
};

template <typename Key, typename Value, typename Hash = std::hash<Key>>
class FlatMap {
 public:
  /// What `make` gave when this key was first asked for. `make` must leave this map alone.
  template <typename Make>
  Value get(const Key& key, const Make& make) {
    const auto [index, is_new] = keys_.insert(key);
    if (!is_new) return values_[index];
    values_.emplace_back();  // So that the two stay in step if `make` throws.
    return values_[index] = make();
  }

 private:
  FlatSet<Key, Hash> keys_;
  std::vector<Value> values_;
};

}  // namespace plumbline
