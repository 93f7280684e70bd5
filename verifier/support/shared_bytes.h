#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace plumbline {

/// Bytes that stay in memory for as long as any copy of this.
class SharedBytes {
 public:
  using Owner = std::shared_ptr<const void>;

  /// Without an owner that keeps them, the bytes are copied.
  SharedBytes(std::string_view bytes, Owner owner) : view_(bytes), owner_(std::move(owner)) {
    if (owner_ != nullptr) return;
    const auto copy = std::make_shared<const std::string>(bytes);
    view_ = *copy;
    owner_ = copy;
  }

  std::string_view view() const { return view_; }

 private:
  std::string_view view_;
  Owner owner_;
};

}  // namespace plumbline
