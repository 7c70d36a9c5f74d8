// What a missing header takes with it: a check macro, a launch wrapper, a dispatch macro, a type.
#include "absent.h"
#define GLOBAL (int(blockIdx.x * blockDim.x + threadIdx.x))
struct Sizes { int count() const; size_t bytes() const; };
int blockFor(int n);

__global__ void afterCheck(float *x, int n) { x[GLOBAL] = n; } // expect: missing-bounds-check warning
void notEmpty(float *x, int n) {
  REQUIRE(n > 0);
  afterCheck<<<(n + 255) / 256, 256>>>(x, n);
}
__global__ void afterRoundCheck(float *x, int n) { x[GLOBAL] = n; }
void whole(float *x, int n) {
  REQUIRE(n % 256 == 0);
  afterRoundCheck<<<(n + 255) / 256, 256>>>(x, n);
}

template <class T> __global__ void guarded(T *x, int n) { if (GLOBAL < n) x[GLOBAL] = 0; }
void wrapped(float *x, int n) {
  launchWith(guarded<float>, dim3(n / 256), dim3(256), x, n); // expect: grid-floor-division warning
}
template <class T> void dispatched(T *x, int n) {
  DISPATCH("clear", [&] { guarded<T><<<n / 256, 256>>>(x, n); }); // expect: grid-floor-division warning
}

__global__ void oneMore(float *x, int n) { if (GLOBAL <= n) x[GLOBAL] = 0; } // expect: out-of-bounds warning
void unreadSize(const Sizes &sizes) {
  const int n = sizes.count(), block = blockFor(n);
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  oneMore<<<(n + block - 1) / block, block>>>(x, n);
  cudaFree(x);
}
__global__ void inOtherBytes(float *x, int n) { x[GLOBAL] = n; } // expect: missing-bounds-check warning
void unreadBytes(const Sizes &sizes, int n) {
  float *x;
  cudaMalloc(&x, sizes.bytes());
  inOtherBytes<<<(n + 255) / 256, 256>>>(x, n);
  cudaFree(x);
}
