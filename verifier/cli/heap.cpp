#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "support/files.h"

namespace plumbline::cli {

void tune_heap() {
  // Growing and trimming the heap in small steps makes threads wait for each other in the kernel.
  mallopt(M_TOP_PAD, 32 * kMebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  // Small blocks that are merged later, in one sweep, are no longer in the cache by then.
  mallopt(M_MXFAST, 0);

  // Page faults take a fifth of the time for a large cubin. A small run stays below the huge pages.
  constexpr size_t kHugePage = 2 * kMebibyte;
  const auto first_step = std::make_unique_for_overwrite<std::array<char, kHugePage>>();
  void* start = first_step->data() + kHugePage / 2;
  size_t size = static_cast<char*>(sbrk(0)) - static_cast<char*>(start);
  if (std::align(kHugePage, kHugePage, start, size) != nullptr) madvise(start, size, MADV_HUGEPAGE);
}

}  // namespace plumbline::cli
