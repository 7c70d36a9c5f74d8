// Loops made with `goto` and `do`, counters in fields, and host loops around a launch.
#include <hip/hip_runtime.h>

__global__ void byGoto(float *x) { // bounds: proved
  int i = 0;
again:
  x[i] = 0;
  if (++i < 64)
    goto again;
}

__global__ void gotoIntoABlock(float *x, bool skips) { // bounds: undecided
  int i = 0;
  if (!skips) {
  again:
    x[i] = 0;
  }
  if (++i < 100)
    goto again;
}

__global__ void counterInAField(float *x) { // bounds: proved
  for (int2 at{0, 0}; at.x < 32; ++at.x, at.y += 2)
    x[at.y + 1] = 0;
}
__global__ void fieldRunsAhead(float *x, int n) { // bounds: faulty
  for (int2 at{0, 0}; at.x < n; ++at.x, at.y += 3)
    x[at.y] = 0; // expect: out-of-bounds error
}

__global__ void chunk(float *x, int count) { // bounds: proved
  if (threadIdx.x < count)
    x[threadIdx.x] = 0;
}

void run(int n, bool skips) {
  float *x, *pairs;
  hipMalloc(&x, 64 * sizeof(float));
  hipMalloc(&pairs, 2 * n * sizeof(float));
  byGoto<<<1, 1>>>(x);
  gotoIntoABlock<<<1, 1>>>(x, skips);
  counterInAField<<<1, 1>>>(x);
  fieldRunsAhead<<<1, 1>>>(pairs, n);
  float *next = pairs;
  for (int left = 2 * n; left > 0; left -= 64) {
    chunk<<<1, 64>>>(next, left < 64 ? left : 64);
    next = next + 64;
  }
  hipFree(x);
  hipFree(pairs);
}
