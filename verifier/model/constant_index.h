#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/artifact.h"

namespace plumbline {

/// Finds constants by value. It points into the sites.
class ConstantIndex {
 public:
  explicit ConstantIndex(std::span<const Site> sites);

  /// The sites whose constant `is` the literal, in their order.
  std::vector<const Site*> sites_of(const Literal& literal) const;

 private:
  /// Each type and magnitude has a tolerance of its own, and there are few of those.
  std::map<double, std::multimap<double, const Site*>> by_tolerance_;
};

}  // namespace plumbline
