#include <hip/hip_runtime.h>
#ifdef __GFX9__
#define LANES 64
#else
#define LANES 32
#endif
__global__ void counted(int *x) { x[threadIdx.x] = __popc(__ballot(x[threadIdx.x] > 0)); } // expect: warp-size-assumption warning
__global__ void countedWide(int *x) { x[threadIdx.x] = __popcll(__ballot(x[threadIdx.x] > 0)); }
__global__ void ownHalf(int *x) { x[threadIdx.x] = __popc(__ballot(x[threadIdx.x] > 0) >> (threadIdx.x & 32)); }
__global__ void laneBit(int *x) {
  unsigned below = (1u << (threadIdx.x % warpSize)) - 1; // expect: warp-size-assumption warning
  x[threadIdx.x] = __popcll(__ballot(x[threadIdx.x] > 0) & below);
}
__global__ void halfSum(float *x) {
  float v = x[threadIdx.x];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down(v, d); // expect: warp-size-assumption warning
  if (threadIdx.x % warpSize == 0) atomicAdd(x, v);
}
__global__ void wholeSum(float *x) {
  float v = x[threadIdx.x];
  for (int d = warpSize / 2; d > 0; d /= 2) v += __shfl_down(v, d);
  if (threadIdx.x % warpSize == 0) atomicAdd(x, v);
}
__global__ void groupSum(float *x) {
  float v = x[threadIdx.x];
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(0xffffffff, v, d, 32);
  if (threadIdx.x % 32 == 0) atomicAdd(x, v);
}
__global__ void masked(float *x) { x[threadIdx.x] = __shfl_xor_sync(0xffffffff, x[threadIdx.x], 1); } // expect: warp-size-assumption warning
__global__ void perWave(float *x) { if (threadIdx.x % LANES == 0) x[threadIdx.x / LANES] = 0; }
void run(int *i, float *f) {
  counted<<<1, 128>>>(i);
  countedWide<<<1, 128>>>(i);
  ownHalf<<<1, 128>>>(i);
  laneBit<<<1, 128>>>(i);
  halfSum<<<1, 128>>>(f);
  wholeSum<<<1, 128>>>(f);
  groupSum<<<1, 128>>>(f);
  masked<<<1, 128>>>(f);
  perWave<<<1, 4 * LANES>>>(f); // expect: warp-size-assumption warning
}

__global__ void firstWaves(int *x) { const unsigned few = __ballot(threadIdx.x < 16); x[0] = few; }
__global__ void forHalves(int *x) { x[0] = __popc(__ballot(x[threadIdx.x] > 0)); }
void byDevice(int *x) {
  firstWaves<<<1, 256>>>(x);
  int lanes;
  hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
  if (lanes == 32) forHalves<<<1, 128>>>(x);
  else countedWide<<<1, 128>>>(x);
}
