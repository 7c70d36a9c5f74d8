// A float holds a count exactly only up to 2^24.
#include <cmath>
#include <cuda_runtime.h>

template <class Count> __global__ void clear(float *x, Count n) {
  const Count i = blockIdx.x * Count(blockDim.x) + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void forLargeData(float *x, size_t n) {
  clear<<<ceil(float(n) / 256), 256>>>(x, n); // expect: grid-floor-division warning
  clear<<<ceil(double(n) / 256), 256>>>(x, n);
}
void forAnyData(float *x, int n) {
  clear<<<ceilf(n / 256.f), 256>>>(x, n); // expect: grid-floor-division note
}
void forSmallData(float *x, size_t n) {
  if (n < 1000000)
    clear<<<ceil(float(n) / 256), 256>>>(x, n);
}
