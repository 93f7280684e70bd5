#include "model/constant_index.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace plumbline {
namespace {

/// NaN has no place in an order, so it shares that of infinity.
double key_of(const Literal& literal) {
  const double real = as_real(literal);
  return std::isnan(real) ? std::numeric_limits<double>::infinity() : real;
}

}  // namespace

ConstantIndex::ConstantIndex(std::span<const Site> sites) {
  for (const Site& site : sites) {
    const Constant* constant = site.constant;
    if (constant == nullptr) continue;
    auto& by_value = by_tolerance_[constant->tolerance];
    by_value.emplace(key_of(constant->value), &site);
    if (const auto twin = constant->unsigned_value()) by_value.emplace(key_of(*twin), &site);
  }
}

std::vector<const Site*> ConstantIndex::sites_of(const Literal& literal) const {
  const double key = key_of(literal);
  std::vector<const Site*> sites;
  for (const auto& [tolerance, by_value] : by_tolerance_) {
    for (auto near = by_value.lower_bound(key - 2 * tolerance);
         near != by_value.end() && near->first <= key + 2 * tolerance; ++near) {
      if (near->second->constant->is(literal)) sites.push_back(near->second);
    }
  }
  std::ranges::sort(sites);
  return sites;
}

}  // namespace plumbline
