#pragma once

#include <chrono>

namespace plumbline {

constexpr std::chrono::seconds kProbeTimeLimit{30};
constexpr std::chrono::seconds kAssemblyTimeLimit{300};
constexpr std::chrono::seconds kInstallTimeLimit{1800};

/// The seconds in `PLUMBLINE_TIME_LIMIT`, or else `usual`.
std::chrono::seconds time_limit(std::chrono::seconds usual);

}  // namespace plumbline
