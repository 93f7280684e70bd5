#pragma once

#include <ostream>

#include <gtest/gtest.h>

#include "plumbline.h"

/// For GoogleTest: `EXPECT_THAT(plumbline::check({.files = {"k.cubin"}}), plumbline::passes());`
namespace plumbline {

class VerdictMatcher {
 public:
  using is_gtest_matcher = void;

  explicit VerdictMatcher(int exit_code) : exit_code_(exit_code) {}

  // NOLINTBEGIN(readability-identifier-naming): GoogleTest calls these by name.
  bool MatchAndExplain(const CheckResult& result, std::ostream* /*explanation*/) const {
    return result.exit_code() == exit_code_;
  }
  void DescribeTo(std::ostream* out) const {
    *out << (exit_code_ == 0 ? "passes" : "has findings");
  }
  void DescribeNegationTo(std::ostream* out) const {
    *out << (exit_code_ == 0 ? "does not pass" : "has no findings");
  }

 private:
  int exit_code_;
};

inline void PrintTo(const CheckResult& result, std::ostream* out) {
  *out << '\n' << result.text();
}
// NOLINTEND(readability-identifier-naming)

/// Warnings and known limitations pass.
inline VerdictMatcher passes() {
  return VerdictMatcher(0);
}

/// Unlike `Not(passes())`, it does not match a check that could not be made.
inline VerdictMatcher has_findings() {
  return VerdictMatcher(1);
}

}  // namespace plumbline
