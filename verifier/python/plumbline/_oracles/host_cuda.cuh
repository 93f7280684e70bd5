// What CUDA C++ needs to run on the host. Each thread of a block is a coroutine, and runs until it
// must wait; the next is the one after it.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include <utility>

#define __host__
#define __device__
#define __global__
#define __constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static __attribute__((section("plumbline_shared")))

#define PLUMBLINE_VECTORS(Name, Lane)                             \
  struct Name##2 {                                                \
    Lane x, y;                                                    \
  };                                                              \
  struct Name##3 {                                                \
    Lane x, y, z;                                                 \
  };                                                              \
  struct Name##4 {                                                \
    Lane x, y, z, w;                                              \
  };                                                              \
  inline Name##2 make_##Name##2(Lane x, Lane y) {                 \
    return {x, y};                                                \
  }                                                               \
  inline Name##3 make_##Name##3(Lane x, Lane y, Lane z) {         \
    return {x, y, z};                                             \
  }                                                               \
  inline Name##4 make_##Name##4(Lane x, Lane y, Lane z, Lane w) { \
    return {x, y, z, w};                                          \
  }
PLUMBLINE_VECTORS(int, int)
PLUMBLINE_VECTORS(uint, unsigned)
PLUMBLINE_VECTORS(float, float)
PLUMBLINE_VECTORS(double, double)

inline uint3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

extern "C" __attribute__((weak)) char __start_plumbline_shared[], __stop_plumbline_shared[];

namespace plumbline_host {

constexpr unsigned kThreadLimit = 1024;
constexpr size_t kStackSize = size_t{512} * 1024;

struct Buffer {
  const char* path;
  char* bytes;
  size_t size;
};

struct Thread {
  ucontext_t context;
  bool has_finished;
  /// Nonzero while it waits: the mask of a warp operation, or ~0 at the barrier.
  uint64_t awaits;
  uint64_t brought;
  /// What the lanes of its warp had brought when they met.
  uint64_t gathered[warpSize];
};

// gdb reads these three.
inline bool is_watched;
inline Buffer arrays[256];
inline unsigned array_count;

inline Thread threads[kThreadLimit];
inline unsigned current, thread_count;
inline ucontext_t scheduler;

inline void wait_for(uint64_t members, uint64_t value) {
  threads[current].awaits = members;
  threads[current].brought = value;
  swapcontext(&threads[current].context, &scheduler);
}

/// Lets those go on that this one waits with, if all have come.
inline void try_meeting(unsigned number) {
  const uint64_t members = threads[number].awaits;
  const bool is_barrier = members == UINT64_MAX;
  const unsigned first = is_barrier ? 0 : number / warpSize * warpSize;
  const unsigned end =
      is_barrier || first + warpSize > thread_count ? thread_count : first + warpSize;
  const auto is_member = [&](unsigned one) {
    return !threads[one].has_finished && (members >> (one % warpSize) & 1) != 0;
  };
  uint64_t gathered[warpSize] = {};
  for (unsigned one = first; one < end; ++one) {
    if (is_member(one) && threads[one].awaits != members) return;
    if (is_member(one)) gathered[one % warpSize] = threads[one].brought;
  }
  for (unsigned one = first; one < end; ++one) {
    if (!is_member(one)) continue;
    threads[one].awaits = 0;
    memcpy(threads[one].gathered, gathered, sizeof gathered);
  }
}

template <typename To, typename From>
To bits_as(const From& from) {
  To to{};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

template <typename Value>
Value shuffle(unsigned mask, Value value, int from, bool is_inside) {
  wait_for(mask, bits_as<uint64_t>(value));
  return is_inside ? bits_as<Value>(threads[current].gathered[from]) : value;
}

inline int lane() {
  return static_cast<int>(current % warpSize);
}

inline uint3 index_of(uint64_t number, uint3 size) {
  return {unsigned(number % size.x), unsigned(number / size.x % size.y),
          unsigned(number / size.x / size.y)};
}

inline void run_block(void (*body)(), uint64_t watched) {
  for (unsigned one = 0; one < thread_count; ++one) {
    Thread& thread = threads[one];
    void* stack = thread.context.uc_stack.ss_sp != nullptr ? thread.context.uc_stack.ss_sp
                                                           : malloc(kStackSize);
    getcontext(&thread.context);
    thread.context.uc_stack = {stack, 0, kStackSize};
    thread.context.uc_link = &scheduler;
    thread.has_finished = false;
    makecontext(&thread.context, body, 0);
  }
  for (unsigned left = thread_count, idle = 0; left > 0; current = (current + 1) % thread_count) {
    if (threads[current].awaits != 0) try_meeting(current);
    if (++idle > 2 * thread_count) {
      puts("the threads wait for each other for ever");
      exit(1);
    }
    if (threads[current].has_finished || threads[current].awaits != 0) continue;
    idle = 0;
    threadIdx = index_of(current, blockDim);
    is_watched = current == watched;
    swapcontext(&scheduler, &threads[current].context);
    threads[current].has_finished = threads[current].awaits == 0;
    left -= threads[current].has_finished;
  }
  current = 0;
}

inline Buffer read_file(const char* path) {
  FILE* file = fopen(path, "rb");
  fseek(file, 0, SEEK_END);
  const size_t size = ftell(file);
  Buffer buffer = {path, static_cast<char*>(aligned_alloc(256, size / 256 * 256 + 256)), size};
  rewind(file);
  fread(buffer.bytes, 1, size, file);
  fclose(file);
  return buffer;
}

template <typename Parameter>
Parameter argument_from(const char* path) {
  const bool is_array = strncmp(path, "array", 5) == 0;
  unsigned index = 0;
  while (is_array && index < array_count && strcmp(arrays[index].path, path) != 0) ++index;
  if (is_array && index == array_count) arrays[array_count++] = read_file(path);
  const Buffer given =
      is_array ? Buffer{path, reinterpret_cast<char*>(&arrays[index].bytes), sizeof(char*)}
               : read_file(path);
  if (given.size != sizeof(Parameter)) {
    printf("an argument has %zu bytes, and its parameter %zu\n", given.size, sizeof(Parameter));
    exit(1);
  }
  return *reinterpret_cast<Parameter*>(given.bytes);
}

template <typename... Parameters, size_t... Index>
auto bound(void (*kernel)(Parameters...), char** paths, std::index_sequence<Index...>) {
  return [kernel](Parameters... arguments) {
    return [=] { kernel(arguments...); };
  }(argument_from<Parameters>(paths[Index])...);
}

/// The words are the byte that fills shared memory, the grid, the block, the thread to watch, and a
/// file for each argument.
template <typename... Parameters>
int launch(char** words, void (*kernel)(Parameters...)) {
  const auto number = [&](int index) {
    return static_cast<unsigned>(strtoul(words[index], nullptr, 10));
  };
  gridDim = {number(1), number(2), number(3)};
  blockDim = {number(4), number(5), number(6)};
  thread_count = blockDim.x * blockDim.y * blockDim.z;
  size_t given = 0;
  while (words[8 + given] != nullptr) ++given;
  if (given != sizeof...(Parameters) || thread_count > kThreadLimit) {
    printf("the kernel takes %zu arguments, and a block at most %u threads\n",
           sizeof...(Parameters), kThreadLimit);
    return 1;
  }
  static const auto call = bound(kernel, words + 8, std::index_sequence_for<Parameters...>());
  for (uint64_t block = 0; block < uint64_t{gridDim.x} * gridDim.y * gridDim.z; ++block) {
    blockIdx = index_of(block, gridDim);
    memset(__start_plumbline_shared, static_cast<int>(number(0)),
           __stop_plumbline_shared - __start_plumbline_shared);
    run_block([] { call(); }, strtoull(words[7], nullptr, 10) - block * thread_count);
  }
  for (unsigned index = 0; index < array_count; ++index) {
    FILE* file = fopen(arrays[index].path, "wb");
    fwrite(arrays[index].bytes, 1, arrays[index].size, file);
    fclose(file);
  }
  return 0;
}

}  // namespace plumbline_host

inline void __syncthreads() {
  plumbline_host::wait_for(UINT64_MAX, 0);
}
inline void __syncwarp(unsigned mask = UINT32_MAX) {
  plumbline_host::wait_for(mask, 0);
}
inline void __threadfence() {}
inline void __threadfence_block() {}

template <typename Value>
Value __shfl_sync(unsigned mask, Value value, int from, int width = warpSize) {
  return plumbline_host::shuffle(
      mask, value, plumbline_host::lane() / width * width + (from & (width - 1)), true);
}
template <typename Value>
Value __shfl_up_sync(unsigned mask, Value value, int distance, int width = warpSize) {
  const int lane = plumbline_host::lane();
  return plumbline_host::shuffle(mask, value, lane - distance, lane % width >= distance);
}
template <typename Value>
Value __shfl_down_sync(unsigned mask, Value value, int distance, int width = warpSize) {
  const int lane = plumbline_host::lane();
  return plumbline_host::shuffle(mask, value, lane + distance, lane % width + distance < width);
}
template <typename Value>
Value __shfl_xor_sync(unsigned mask, Value value, int bits, int width = warpSize) {
  const int lane = plumbline_host::lane();
  return plumbline_host::shuffle(mask, value, lane ^ bits, (lane ^ bits) / width <= lane / width);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  using namespace plumbline_host;
  wait_for(mask, vote != 0);
  unsigned votes = 0;
  for (int one = 0; one < warpSize; ++one) votes |= threads[current].gathered[one] << one;
  return votes;
}
inline int __any_sync(unsigned mask, int vote) {
  return __ballot_sync(mask, vote) != 0;
}
inline int __all_sync(unsigned mask, int vote) {
  return __ballot_sync(mask, !vote) == 0;
}

#define PLUMBLINE_ATOMIC(name, result)         \
  template <typename Value, typename Operand>  \
  Value name(Value* place, Operand operand) {  \
    const Value old = *place, value = operand; \
    *place = (result);                         \
    return old;                                \
  }
PLUMBLINE_ATOMIC(atomicAdd, old + value)
PLUMBLINE_ATOMIC(atomicSub, old - value)
PLUMBLINE_ATOMIC(atomicAnd, old& value)
PLUMBLINE_ATOMIC(atomicOr, old | value)
PLUMBLINE_ATOMIC(atomicXor, old ^ value)
PLUMBLINE_ATOMIC(atomicExch, value)
PLUMBLINE_ATOMIC(atomicMin, old < value ? old : value)
PLUMBLINE_ATOMIC(atomicMax, old < value ? value : old)

template <typename Value, typename Operand>
Value atomicCAS(Value* place, Operand expected, Operand value) {
  const Value old = *place;
  if (old == expected) *place = value;
  return old;
}

template <typename Left, typename Right>
auto min(Left left, Right right) {
  return right < left || left != left ? +right : +left;
}
template <typename Left, typename Right>
auto max(Left left, Right right) {
  return right > left || left != left ? +right : +left;
}
template <typename Value>
Value __ldg(const Value* place) {
  return *place;
}

inline float rsqrtf(float value) {
  return 1 / sqrtf(value);
}
inline int __popc(unsigned bits) {
  return __builtin_popcount(bits);
}
inline int __ffs(int bits) {
  return __builtin_ffs(bits);
}
inline int __clz(int bits) {
  return bits == 0 ? 32 : __builtin_clz(bits);
}
inline int __float_as_int(float value) {
  return plumbline_host::bits_as<int>(value);
}
inline float __int_as_float(int bits) {
  return plumbline_host::bits_as<float>(bits);
}
