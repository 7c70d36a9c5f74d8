// The elements after the last whole block are seen to by other code.
#include <cuda_runtime.h>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void bump(float *x, int n) { if (GLOBAL < n) x[GLOBAL] += 1; }

void finishOnHost(float *x, int from, int to);
void byMask(float *x, int n) {
  bump<<<n / 256, 256>>>(x, n);
  finishOnHost(x, n & ~255, n);
}

__global__ void fromStartOfTail(float *x, int n) {
  const int i = n / 256 * 256 + threadIdx.x;
  if (i < n) x[i] += 1;
}
void byQuotient(float *x, int n) {
  bump<<<n / 256, 256>>>(x, n);
  fromStartOfTail<<<1, 256>>>(x, n);
}

__global__ void fromEnd(float *x, int n) { if (threadIdx.x < n % 256) x[n - 1 - threadIdx.x] += 1; }
void byRemainder(float *x, int n) {
  bump<<<n / 256, 256>>>(x, n);
  fromEnd<<<1, 256>>>(x, n);
}
void ofOtherData(float *x, float *y, int n) {
  bump<<<n / 256, 256>>>(x, n);  // expect: grid-floor-division warning
  fromEnd<<<1, 256>>>(y, n);
}

// Their caller may use the two together, so rounding up is not safe.
__global__ void twice(float *x, int n) { if (GLOBAL < n) x[GLOBAL] *= 2; }
void wholeBlocks(float *x, int n) { twice<<<n / 128, 128>>>(x, n); }  // expect: grid-floor-division warning
void rest(float *x, int n) { twice<<<1, 128>>>(x + n / 128 * 128, n % 128); }

// The host takes the elements whose block is past the grid, so rounding up is not safe.
__global__ void thrice(float *x, int n) { if (GLOBAL < n) x[GLOBAL] *= 3; }
void byBlockOfElement(float *x, int n) {
  thrice<<<n / 64, 64>>>(x, n);  // expect: grid-floor-division warning
  cudaDeviceSynchronize();
  for (int j = 0; j < n; ++j)
    if (j / 64 == n >> 6) x[j] *= 3;
}
void sameCountTwice(float *x, float *y, int n) {
  thrice<<<n / 64, 64>>>(x, n);  // expect: grid-floor-division warning
  thrice<<<n / 64, 64>>>(y, n);  // expect: grid-floor-division warning
}
