#pragma once

#include <cstddef>

namespace plumbline {

/// Finding the nearest true chain compares a wrong one with all, which is quadratic in a large
/// kernel where everything is wrong. Past this budget, findings come without that hint.
class SearchBudget {
 public:
  bool spend(size_t comparisons) {
    spent_ += comparisons;
    return spent_ <= kComparisons;
  }

 private:
  static constexpr size_t kComparisons = 4'000'000;

  size_t spent_ = 0;
};

}  // namespace plumbline
