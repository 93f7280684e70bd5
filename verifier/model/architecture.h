#pragma once

#include <cstdint>
#include <string_view>

namespace plumbline {

/// sm_120 for sm_120a.
std::string_view without_arch_suffix(std::string_view arch);
/// 120 for sm_120a, and 0 for anything that is no architecture.
uint32_t arch_number(std::string_view arch);
/// "sm_120" or "sm_90a".
bool is_arch_name(std::string_view text);
/// Throws Error, which speaks of `--arch`.
void require_arch_name(std::string_view text);
/// Whether `arch` is what a user means by `wanted`: sm_120 is also sm_120a.
bool arch_matches(std::string_view arch, std::string_view wanted);

}  // namespace plumbline
