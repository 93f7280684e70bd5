#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "support/files.h"
#include "support/parallel.h"

namespace plumbline::cli {
namespace {

constexpr size_t kHugePage = 2 * kMebibyte;
constexpr size_t kHeapStep = 32 * kMebibyte;

/// Asks for huge pages in the calling thread's heap, and gives the bytes left before the first.
size_t ask_for_huge_pages() {
  using Stretch = std::array<char, kHeapStep - kHugePage>;
  const auto stretch = std::make_unique_for_overwrite<Stretch>();
  void* start = stretch->data();
  size_t size = sizeof(Stretch);
  madvise(std::align(kHugePage, kHugePage, start, size), size, MADV_HUGEPAGE);
  return sizeof(Stretch) - size;
}

void start_on_a_huge_page() {
  static std::atomic<size_t> started = 0;
  thread_local void* volatile passed_over = nullptr;
  if (passed_over != nullptr || started++ >= threads_for(0)) return;
  passed_over = std::malloc(ask_for_huge_pages());
}

}  // namespace

void tune_heap() {
  // Growing and trimming the heap in small steps makes threads wait for each other in the kernel.
  mallopt(M_TOP_PAD, kHeapStep);
  mallopt(M_MMAP_THRESHOLD, kHeapStep);
  // Small blocks that are merged later, in one sweep, are no longer in the cache by then.
  mallopt(M_MXFAST, 0);
  ask_for_huge_pages();
  prepare_threads_with(start_on_a_huge_page);
}

}  // namespace plumbline::cli
