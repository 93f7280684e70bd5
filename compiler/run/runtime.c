// What a kernel needs on the CPU. plumbc appends the launch, and compiles both with the kernel.
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// The functions of libdevice that kernels call.
#define ONE(name) \
  float __nv_##name##f(float a) { return name##f(a); } \
  double __nv_##name(double a) { return name(a); }
#define TWO(name) \
  float __nv_##name##f(float a, float b) { return name##f(a, b); } \
  double __nv_##name(double a, double b) { return name(a, b); }
// Through volatile memory, so that the work stays between the two changes of mode.
#define ROUNDED(mode, type, result) \
  fesetround(mode); \
  volatile __typeof__(a) x = a; \
  volatile type rounded = result; \
  fesetround(FE_TONEAREST); \
  return rounded;
#define DIRECTED_FOR(type, letter, f, suffix, mode) \
  type __nv_##letter##add_##suffix(type a, type b) { ROUNDED(mode, type, x + b) } \
  type __nv_##letter##mul_##suffix(type a, type b) { ROUNDED(mode, type, x * b) } \
  type __nv_##letter##div_##suffix(type a, type b) { ROUNDED(mode, type, x / b) } \
  type __nv_##letter##sqrt_##suffix(type a) { ROUNDED(mode, type, sqrt##f(x)) } \
  type __nv_fma##f##_##suffix(type a, type b, type c) { ROUNDED(mode, type, fma##f(x, b, c)) }
#define DIRECTED(suffix, mode) \
  DIRECTED_FOR(float, f, f, suffix, mode) \
  DIRECTED_FOR(double, d, , suffix, mode) \
  float __nv_double2float_##suffix(double a) { ROUNDED(mode, float, (float)x) }

ONE(ceil) ONE(cos) ONE(cosh) ONE(exp) ONE(exp2) ONE(fabs) ONE(floor) ONE(log) ONE(log2) ONE(rint)
ONE(sin) ONE(sinh) ONE(sqrt) ONE(tan) ONE(tanh)
TWO(atan2) TWO(fmax) TWO(fmin) TWO(fmod) TWO(pow)
DIRECTED(rz, FE_TOWARDZERO) DIRECTED(rd, FE_DOWNWARD) DIRECTED(ru, FE_UPWARD)

float __nv_fmaf(float a, float b, float c) { return fmaf(a, b, c); }
double __nv_fma(double a, double b, double c) { return fma(a, b, c); }
float __nv_rsqrtf(float a) { return (float)(1 / sqrt(a)); }
double __nv_rsqrt(double a) { return 1 / sqrt(a); }
uint64_t __nv_umul64hi(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }

static uint32_t block_index[3];
static uint32_t block_count[3];

uint32_t plumbc_block_index(uint32_t axis) { return block_index[axis]; }
uint32_t plumbc_block_count(uint32_t axis) { return block_count[axis]; }

// A breakpoint here stops at a failed assert.
int plumbc_fail(const char* format, ...) {
  fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  exit(1);
}

static void require(int holds, const char* path) {
  if (holds) return;
  perror(path);
  exit(2);
}

// Null unless the run is for a trace.
static FILE* records;
// By the key of each stop: how often it has been reached.
static uint64_t* hits;
static int is_hit_kept;

void plumbc_record(uint64_t key, uint64_t value) {
  if (is_hit_kept) fwrite((uint64_t[]){key, value}, sizeof key, 2, records);
}

// The values that follow belong to this stop. Only the first block's first hits are kept.
void plumbc_record_stop(uint64_t key, uint64_t hits_kept) {
  static uint64_t key_count;
  if (key >= key_count) {
    hits = realloc(hits, (key + 1) * sizeof *hits);
    require(hits != NULL, "a trace");
    while (key_count <= key) hits[key_count++] = 0;
  }
  is_hit_kept = records != NULL && (block_index[0] | block_index[1] | block_index[2]) == 0 &&
                ++hits[key] <= hits_kept;
  plumbc_record(key, 0);
}

// From beside the program. The copy is private, so every run starts alike.
static void* load_array(const char* name, size_t size) {
  if (size == 0) return NULL;
  char path[PATH_MAX + NAME_MAX] = {0};
  require(readlink("/proc/self/exe", path, PATH_MAX - 1) > 0, "/proc/self/exe");
  strcpy(strrchr(path, '/') + 1, name);
  void* array = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, open(path, O_RDONLY), 0);
  require(array != MAP_FAILED, path);
  return array;
}

static void save_array(const char* folder, const char* name, const void* array, size_t size) {
  char path[PATH_MAX + NAME_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE* file = fopen(path, "wb");
  require(file != NULL && fwrite(array, 1, size, file) == size && fclose(file) == 0, path);
}

static void start_records(const char* path) {
  records = fopen(path, "wb");
  require(records != NULL, path);
}

static void end_records(const char* path) {
  require(!ferror(records) && fclose(records) == 0, path);
}

static float as_float(uint32_t bits) {
  return (union { uint32_t bits; float value; }){bits}.value;
}

static double as_double(uint64_t bits) {
  return (union { uint64_t bits; double value; }){bits}.value;
}

static void start(uint32_t x, uint32_t y, uint32_t z) {
  // Tiles are on the stack.
  struct rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  if (stack.rlim_cur < 120 << 20) stack.rlim_cur = stack.rlim_max < 120 << 20 ? stack.rlim_max : 120 << 20;
  setrlimit(RLIMIT_STACK, &stack);
  setvbuf(stdout, NULL, _IOLBF, 0);
  memcpy(block_count, (uint32_t[]){x, y, z}, sizeof block_count);
}

// The first axis runs fastest. Zero after the last block.
static int next_block(void) {
  for (int axis = 0; axis < 3; ++axis) {
    if (++block_index[axis] < block_count[axis]) return 1;
    block_index[axis] = 0;
  }
  return 0;
}
