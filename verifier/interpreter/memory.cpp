#include "interpreter/memory.h"

#include <algorithm>
#include <utility>

#include "interpreter/numbers.h"
#include "support/error.h"

namespace plumbline::interpreter {
namespace {

/// Above any that ptxas gives out.
constexpr uint64_t kFirstOwnSharedAddress = 0x40000;
/// Left free after each shared variable, so that a stray access meets no other.
constexpr uint64_t kSharedSpacing = 1024;

}  // namespace

void Region::resize(size_t size) {
  bytes.resize(size);
  unwritten.resize(size, '\xff');
}

void Region::assign(std::string content) {
  bytes = std::move(content);
  unwritten.assign(bytes.size(), '\0');
}

void Region::forget(uint64_t address, size_t size) {
  bytes.replace(address - base, size, size, '\0');
  unwritten.replace(address - base, size, size, '\xff');
}

void Memory::claim(uint64_t size) {
  if (size > kMemoryLimit - claimed_)
    fail("the run needs more than the limit of {} MiB of memory", kMemoryLimit / kMebibyte);
  claimed_ += size;
}

Region Memory::make_region(std::string name, uint64_t base, uint64_t size) {
  claim(sizeof(Region));
  claim(size);
  Region region{std::move(name), base};
  region.resize(size);
  return region;
}

Region& Memory::add_global(std::string name, uint64_t size) {
  return globals_.emplace_back(
      make_region(std::move(name), kGlobalWindow + globals_.size() * kWindowSize, size));
}

void Memory::free_global(Region& region) {
  release(region.bytes.size());
  region = {"memory that was freed", region.base};
}

Region& Memory::add_shared(std::string name, uint64_t size, std::optional<uint64_t> wanted) {
  uint64_t own = kFirstOwnSharedAddress;
  const uint64_t first = wanted.value_or(own);
  bool is_free = wanted.has_value();
  for (const auto& [address, other] : shared_) {
    const uint64_t end = address + std::max<size_t>(other.bytes.size(), 1);
    own = std::max(own, aligned_up(end + kSharedSpacing, kSharedSpacing));
    is_free = is_free && (first >= end || address >= first + std::max<uint64_t>(size, 1));
  }
  const uint64_t base = is_free ? first : own;
  return shared_[base] = make_region(std::move(name), base, size);
}

void Memory::forget_shared() {
  for (auto& [address, region] : shared_) region.forget(address, region.bytes.size());
}

Region* Memory::global_at(uint64_t address) {
  // An address just before a region belongs to it.
  const uint64_t index = (address + kWindowSize / 2 - kGlobalWindow) / kWindowSize;
  return index < globals_.size() ? &globals_[index] : nullptr;
}

Region* Memory::shared_at(uint64_t address) {
  const auto after = shared_.upper_bound(address);
  return after != shared_.begin() ? &std::prev(after)->second : nullptr;
}

}  // namespace plumbline::interpreter
