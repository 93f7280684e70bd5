// As much of CUDA as lets g++ compile a kernel from `--emit cuda`. Roundings have no direction.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __threadfence_system()
#define __fadd_rz(a, b) ((a) + (b))
#define __fsqrt_rd sqrtf
#define rsqrtf(a) (1 / sqrtf(a))

struct Axes { unsigned x, y, z; };
Axes blockIdx, gridDim;

#define ATOMIC(name, changed) \
  template <typename T> T name(T* place, T b, T c = 0) { T a = *place; *place = changed; return a; }
ATOMIC(atomicAdd, a + b) ATOMIC(atomicAnd, a & b) ATOMIC(atomicOr, a | b) ATOMIC(atomicXor, a ^ b)
ATOMIC(atomicMax, std::max(a, b)) ATOMIC(atomicMin, std::min(a, b))
ATOMIC(atomicExch, b) ATOMIC(atomicCAS, a == b ? c : a)
