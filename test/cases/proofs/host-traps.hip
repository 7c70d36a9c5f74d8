// Each kernel is in bounds at the launch that is easiest to see, and not at another.
#include <hip/hip_runtime.h>

__device__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
__global__ void afterACatch(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void handedOver(float *x, int n) { clear(x, n); }  // bounds: conditional
__global__ void inALoopByGoto(float *x, int n) { clear(x, n); }  // bounds: conditional
__global__ void allocatedOnce(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void eitherSize(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void sizedByTheFirstCall(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void onlyAskedAbout(float *x, int n) { clear(x, n); }  // bounds: proved

static float *allocate(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  return x;
}
void mayThrow();
void keep(void (*kernel)(float *, int));

void retry(int n) {
  float *x = allocate(n);
  try {
    afterACatch<<<(n + 255) / 256, 256>>>(x, n);
    mayThrow();
  } catch (...) {
    afterACatch<<<(n + 256) / 256, 256>>>(x, n + 1);
  }
}

void handOver(int n) {
  handedOver<<<(n + 255) / 256, 256>>>(allocate(n), n);
  keep(handedOver);
}

void repeat(int n) {
  float *x = allocate(n);
again:
  inALoopByGoto<<<(n + 255) / 256, 256>>>(x, n);
  if (++n < 100) goto again;
}

void grow(int n) {
  float *x;
  for (int more = 0; more < 100; ++more) {
    if (more == 0) x = allocate(n + more);
    allocatedOnce<<<(n + more + 255) / 256, 256>>>(x, n + more);
  }
}

void enlarge(int n, int other, bool isOurs) {
  float *x = allocate(n);
  *(isOurs ? &n : &other) += 1;
  eitherSize<<<(n + 255) / 256, 256>>>(x, n);
}

void cache(int n) {
  static float *x = allocate(n);
  sizedByTheFirstCall<<<(n + 255) / 256, 256>>>(x, n);
}

void ask(int n) {
  int blocks;
  hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, onlyAskedAbout, 256, 0);
  onlyAskedAbout<<<(n + 255) / 256, 256>>>(allocate(n), n);
}
