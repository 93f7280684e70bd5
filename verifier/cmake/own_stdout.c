// Debian's libdwarf refers to `stdout` in a way that only a program can. The library is linked with
// --wrap=stdout, and so uses this copy.

#include <stdio.h>

extern FILE* __real_stdout;
__attribute__((visibility("hidden"))) FILE* __wrap_stdout;

__attribute__((constructor)) static void copy_stdout(void) {
  __wrap_stdout = __real_stdout;
}
