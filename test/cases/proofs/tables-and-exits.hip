// Tables that a loop fills by a formula, and the iteration in which a loop returns or sets a value.
#include <hip/hip_runtime.h>
#include <cstdlib>

template <int Step> __device__ void fillByTable(float *x) {
  int starts[8];
  for (int i = 0; i < 8; ++i) starts[i] = i * Step;
  for (int i = 0; i < 8; ++i) x[starts[i] + threadIdx.x] = 0;  // expect: missing-bounds-check error
}
__global__ void evenSteps(float *x) { fillByTable<64>(x); }  // bounds: proved
__global__ void longSteps(float *x) { fillByTable<65>(x); }  // bounds: faulty
__global__ void unevenSteps(float *x) {  // bounds: undecided
  int starts[8];
  for (int i = 0; i < 8; ++i) starts[i] = i * 64;
  starts[5] = 500;
  for (int i = 0; i < 8; ++i) x[starts[i] + threadIdx.x] = 0;
}

__device__ int find(const float *x, int n) {
  for (int i = 0; i < n; ++i)
    if (x[i] > 0) return i;
  return 0;
}
__global__ void found(float *x, int n) { x[find(x, n)] = 0; }  // bounds: proved
__global__ void afterFound(float *x, int n) { x[find(x, n) + 1] = 0; }  // bounds: undecided

__global__ void roundedUp(float *x) {  // bounds: proved
  x[(1 << (32 - __clz(threadIdx.x + 192))) + 255] = 0;
}
__global__ void roundedUpTooFar(float *x) {  // bounds: faulty
  x[(1 << (32 - __clz(threadIdx.x + 193))) + 255] = 0;  // expect: missing-bounds-check error
}

#define FILL { if (threadIdx.x < n) x[threadIdx.x] = 0; }
__global__ void lastChunk(float *x, int n) FILL  // bounds: proved
__global__ void firstChunk(float *x, int n) FILL  // bounds: undecided

int main(int, char **argv) {
  float *x;
  hipMalloc(&x, 512 * sizeof(float));
  evenSteps<<<1, 64>>>(x);
  longSteps<<<1, 64>>>(x);
  unevenSteps<<<1, 64>>>(x);
  found<<<1, 1>>>(x, 512);
  afterFound<<<1, 1>>>(x, 512);
  roundedUp<<<1, 64>>>(x);
  roundedUpTooFar<<<1, 64>>>(x);

  const int total = strtoul(argv[1], nullptr, 10), chunks = (total + 511) / 512;
  int length = 512;
  for (int i = 0; i < chunks; ++i) {
    if (i == chunks - 1) length = total - 512 * i;
    lastChunk<<<1, 1024>>>(x, length);
  }
  length = 512;
  for (int i = 0; i < chunks; ++i) {
    firstChunk<<<1, 1024>>>(x, length);
    if (i == 0) length = total - 512 * i;
  }
  return hipGetLastError();
}
