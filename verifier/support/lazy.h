#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace plumbline {

/// A value that is made on first use, by whichever thread asks first.
template <typename Value>
class Lazy {
 public:
  template <typename Make>
  const Value& get(const Make& make) const {
    // Some are asked for at every row, where threads would wait for the lock.
    if (const Value* made = made_.load(std::memory_order_acquire)) return *made;
    const std::scoped_lock lock(mutex_);
    if (made_ == nullptr) made_ = &value_.emplace(make());
    return *made_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
  mutable std::atomic<const Value*> made_ = nullptr;
};

}  // namespace plumbline
