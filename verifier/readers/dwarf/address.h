#pragma once

#include <cstdint>

namespace plumbline {

/// Every section of a cubin is at address 0, and only a relocation says which one an address is
/// in. So after relocation the section's index is the upper half of an address, and an address in
/// section 0 belongs to code that the linker removed. PTX is one section of lines.
constexpr uint64_t address_in(uint64_t section, uint64_t offset) {
  return (section << 32) + offset;
}
constexpr uint64_t section_of(uint64_t address) {
  return address >> 32;
}
constexpr uint64_t offset_of(uint64_t address) {
  return address & UINT32_MAX;
}

}  // namespace plumbline
