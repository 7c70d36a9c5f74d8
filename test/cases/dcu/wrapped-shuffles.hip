#include <ATen/cuda/DeviceUtils.cuh>
#include <hip/hip_fp16.h>
__global__ void halfOfWave(float *x) {
  float v = 1;
  for (int d = 16; d > 0; d /= 2) v += WARP_SHFL_DOWN(v, d); // expect: warp-size-assumption warning
  if (threadIdx.x % C10_WARP_SIZE == 0) x[threadIdx.x / C10_WARP_SIZE] = v;
}
__global__ void wholeWave(float *x) {
  float v = 1;
  for (int d = C10_WARP_SIZE / 2; d > 0; d /= 2) v += WARP_SHFL_DOWN(v, d);
  if (threadIdx.x % C10_WARP_SIZE == 0) x[threadIdx.x / C10_WARP_SIZE] = v;
}
__global__ void twoGroups(float *x) {
  float v = 1;
  for (int d = C10_WARP_SIZE / 2; d > 0; d /= 2) v += WARP_SHFL_XOR(v, d); // expect: warp-size-assumption warning
  if (threadIdx.x % 32 == 0) x[threadIdx.x / 32] = v;
}
__global__ void noWidth(half *x) { x[threadIdx.x] = __shfl(x[threadIdx.x], 31 - threadIdx.x % 32); } // expect: warp-size-assumption warning
__global__ void withWidth(half *x) { x[threadIdx.x] = __shfl(x[threadIdx.x], 31 - threadIdx.x % 32, 32); }
void start(float *x, half *h) {
  halfOfWave<<<1, 256>>>(x);
  wholeWave<<<1, 256>>>(x);
  twoGroups<<<1, 256>>>(x);
  noWidth<<<1, 256>>>(h);
  withWidth<<<1, 256>>>(h);
}
