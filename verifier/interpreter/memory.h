#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "support/files.h"

/// The memory of a kernel. It is all here, and an address never is one of the host.
namespace plumbline::interpreter {

/// A register, or up to 8 bytes of memory.
struct Cell {
  uint64_t bits = 0;
  /// The bits that were never written, or come from such. They read as 0 at first.
  uint64_t unwritten = UINT64_MAX;
};

/// Generic addresses. Each global region has 4 GiB of them to itself, so no access strays from one
/// into the next.
constexpr uint64_t kFunctionWindow = 0x0d00'0000'0000;
constexpr uint64_t kSharedWindow = 0x0e00'0000'0000;
constexpr uint64_t kLocalWindow = 0x0f00'0000'0000;
constexpr uint64_t kGlobalWindow = 0x1000'0000'0000;
constexpr uint64_t kWindowSize = uint64_t{1} << 32;

/// For arrays, variables, stacks and registers together.
constexpr size_t kMemoryLimit = 1024 * kMebibyte;

/// Bytes that follow each other: an array, a variable or a stack.
struct Region {
  /// For a message.
  std::string name;
  uint64_t base = 0;
  std::string bytes;
  /// As in Cell, for each of the bytes.
  std::string unwritten;
  bool is_constant = false;

  bool holds(uint64_t address, uint64_t size) const {
    return address - base <= bytes.size() && size <= bytes.size() - (address - base);
  }

  /// New bytes are unwritten.
  void resize(size_t size);
  void assign(std::string content);
  void forget(uint64_t address, size_t size);

  Cell load(uint64_t address, size_t size) const {
    Cell cell{0, 0};
    std::memcpy(&cell.bits, &bytes[address - base], size);
    std::memcpy(&cell.unwritten, &unwritten[address - base], size);
    return cell;
  }

  void store(uint64_t address, size_t size, Cell cell) {
    std::memcpy(&bytes[address - base], &cell.bits, size);
    std::memcpy(&unwritten[address - base], &cell.unwritten, size);
  }
};

/// What threads have in common. Constants and a kernel's parameters are global regions too.
class Memory {
 public:
  /// Throws Error past the limit.
  void claim(uint64_t size);
  void release(uint64_t size) { claimed_ -= size; }

  Region& add_global(std::string name, uint64_t size);
  void free_global(Region& region);
  /// At `wanted`, if that is free.
  Region& add_shared(std::string name, uint64_t size, std::optional<uint64_t> wanted);
  /// For the next block.
  void forget_shared();

  /// The region that an address is in, or is nearest after. Null if there is none.
  Region* global_at(uint64_t address);
  Region* shared_at(uint64_t address);

  const std::deque<Region>& globals() const { return globals_; }
  const std::map<uint64_t, Region>& shared() const { return shared_; }

 private:
  Region make_region(std::string name, uint64_t base, uint64_t size);

  std::deque<Region> globals_;
  std::map<uint64_t, Region> shared_;
  uint64_t claimed_ = 0;
};

}  // namespace plumbline::interpreter
