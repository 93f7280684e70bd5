#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace plumbline::tileir {

struct Version {
  uint8_t major = 0;
  uint8_t minor = 0;

  auto operator<=>(const Version&) const = default;
  std::string text() const { return std::to_string(major) + "." + std::to_string(minor); }
};

constexpr Version kV13_1{13, 1};
constexpr Version kV13_2{13, 2};
constexpr Version kV13_3{13, 3};
constexpr Version kV13_4{13, 4};
constexpr Version kV13_5{13, 5};

constexpr Version kOldestVersion = kV13_1;
constexpr Version kNewestVersion = kV13_5;

}  // namespace plumbline::tileir
