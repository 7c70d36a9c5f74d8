// More launches than are followed one by one: one run covers the rest.
#include <hip/hip_runtime.h>

#define FOUR(step) step step step step
// Enough work for a kernel's first few runs to spend its budget.
#define WORK(value) FOUR(FOUR(FOUR(FOUR(FOUR(value = value * 3 + 1;)))))

__global__ void guarded(float *x, int n) {  // bounds: proved
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  WORK(v)
  if (i < n) x[i] = v;
}

__global__ void wholeBlocks(float *x) {  // bounds: proved
  float v = 0;
  WORK(v)
  x[blockIdx.x * blockDim.x + threadIdx.x] = v;
}

// Only its last launch overruns.
__global__ void lastIsShort(float *x, int n) {  // bounds: undecided
  float v = 0;
  WORK(v)
  x[threadIdx.x] = v + n;
}

// Only its last launch has no buffer.
__global__ void lastIsNull(float *x, int n) {  // bounds: undecided
  float v = 0;
  WORK(v)
  x[threadIdx.x] = v + n;
}

template <int Length> __global__ void forEachLength(float *x) {  // bounds: proved
  float part[Length] = {};
  WORK(part[Length - 1])
  x[threadIdx.x] = part[0];
}

template <int Length> __global__ void tooShortAtLast(float *x) {  // bounds: undecided
  float part[Length] = {};
  WORK(part[0])
  x[threadIdx.x] = part[threadIdx.x % 2];
}

float *allocate(int count) {
  float *data;
  hipMalloc(&data, count * sizeof(float));
  return data;
}

template <int... Lengths> void launchEach(float *x) {
  (forEachLength<Lengths><<<1, 64>>>(x), ...);
  (tooShortAtLast<Lengths><<<1, 64>>>(x), ...);
}

int main() {
  for (int n = 256; n <= 1 << 20; n *= 2) {
    float *x = allocate(n);
    guarded<<<n / 256 + 1, 256>>>(x, n);
    wholeBlocks<<<n / 256, 256>>>(x);
    float *y = allocate(n < 1 << 20 ? n : 100);
    lastIsShort<<<1, 256>>>(y, n);
    lastIsNull<<<1, 256>>>(n < 1 << 20 ? x : nullptr, n);
    hipFree(x);
    hipFree(y);
  }
  launchEach<12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1>(allocate(64));
}
