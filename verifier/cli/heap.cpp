#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <utility>

#include "support/files.h"
#include "support/parallel.h"

namespace plumbline::cli {
namespace {

constexpr size_t kHugePage = 2 * kMebibyte;
constexpr size_t kHeapStep = 32 * kMebibyte;

/// Each thread has a heap of its own, until a later thread takes it over.
std::atomic<ptrdiff_t> new_heaps_left = 0;

/// Asks for huge pages in the calling thread's heap, and gives the bytes left before the first.
size_t ask_for_huge_pages() {
  using Stretch = std::array<char, kHeapStep - kHugePage>;
  const auto stretch = std::make_unique_for_overwrite<Stretch>();
  void* start = stretch->data();
  size_t size = sizeof(Stretch);
  std::align(kHugePage, kHugePage, start, size);
  madvise(start, size, MADV_HUGEPAGE);
  return sizeof(Stretch) - size;
}

/// Work that is worth threads would fault in each small page before that, so those are passed over.
void start_on_a_huge_page() {
  thread_local bool has_started = false;
  if (std::exchange(has_started, true) || new_heaps_left-- <= 0) return;
  // It is never touched or freed. Volatile, or the compiler would leave it out.
  [[maybe_unused]] const void* volatile passed_over = std::malloc(ask_for_huge_pages());
}

}  // namespace

void tune_heap() {
  // Growing and trimming the heap in small steps makes threads wait for each other in the kernel.
  // A sanitizer's heap refuses the setting, and none of the rest suits it.
  if (mallopt(M_TOP_PAD, kHeapStep) == 0) return;
  mallopt(M_MMAP_THRESHOLD, kHeapStep);
  // Small blocks that are merged later, in one sweep, are no longer in the cache by then.
  mallopt(M_MXFAST, 0);

  // Page faults take a fifth of the time for a large cubin. A small run stays below the huge pages.
  ask_for_huge_pages();
  new_heaps_left = static_cast<ptrdiff_t>(threads_for(0));
  prepare_threads_with(start_on_a_huge_page);
}

}  // namespace plumbline::cli
