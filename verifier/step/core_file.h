#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/thread.h"

namespace plumbline::step {

/// One thread of a GPU that stands still.
struct GpuState {
  struct Address {
    uint64_t function = 0;
    uint64_t offset = 0;
  };
  struct Block {
    uint64_t base = 0;
    std::string_view bytes;
  };

  std::string arch;
  /// As it was given, and as a driver would have loaded it.
  std::string_view cubin;
  std::string loaded_cubin;

  interpreter::Extents grid = {1, 1, 1};
  interpreter::Extents block = {1, 1, 1};
  interpreter::Extents block_index = {};
  interpreter::Extents thread_index = {};
  uint32_t thread_number = 0;
  /// The address of the instruction in hand, and then where each call returns to.
  std::vector<Address> stack;
  bool has_trapped = false;

  std::array<uint32_t, 256> registers = {};
  std::array<uint32_t, 8> predicates = {};
  /// In constant bank 0.
  uint64_t parameters_offset = 0;
  std::string parameters;
  std::string shared;
  uint64_t local_base = interpreter::kStackTop;
  std::string local;
  std::vector<Block> globals;
};

/// What `target cudacore` of cuda-gdb opens.
std::string core_file_of(const GpuState& state);
bool is_core_file(std::string_view bytes);

}  // namespace plumbline::step
