// What Debian's headers and archives use of a glibc after 2.28.

#include <stdint.h>
#include <stdlib.h>

// It only allows a shortcut, so 0 is always right.
__attribute__((visibility("hidden"))) char __libc_single_threaded = 0;

// LLVM names these two in a file that is linked for other reasons. Nothing calls them.
__attribute__((visibility("hidden"))) uint32_t arc4random(void) {
  abort();
}

__attribute__((visibility("hidden"))) void mallinfo2(void) {
  abort();
}
