// Each kernel overruns `x`. A return is safe only where the spare threads have nothing else to do.
#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__device__ float twice(float v) { return 2 * v; }
__device__ void meet() { __syncthreads(); }
__device__ bool isLast() { return threadIdx.x == blockDim.x - 1; }
__device__ void store(float *to, int at, float v) { to[at] = v; }
__device__ float elsewhere(float v);

__global__ void plain(float *x, float *y, int n) {
  const int tx = threadIdx.x, start = blockIdx.x * blockDim.x;
  const size_t i = start + tx; // the element
  float v = twice(x[i]); // expect: missing-bounds-check error
  v += i > 0 && i % 2 == 0;
  store(y, i, v);
}
__global__ void barrierInHelper(float *x, float *y, int n) {
  int i = GID;
  float v = x[i]; // expect: missing-bounds-check error
  meet();
  y[i] = v;
}
__global__ void reverses(float *x, float *y, int n) {
  __shared__ float t[256];
  int i = GID;
  t[threadIdx.x] = threadIdx.x;
  __syncthreads();
  x[i] = t[255 - threadIdx.x]; // expect: missing-bounds-check error
}
__global__ void shuffles(float *x, float *y, int n) {
  int i = GID;
  float v = x[i]; // expect: missing-bounds-check error
  v = fmaxf(v, __shfl_xor(v, 1));
  y[i] = v;
}
__global__ void countsInHelper(float *x, float *y, int n) {
  int i = GID;
  x[i] = 1; // expect: missing-bounds-check error
  if (isLast()) atomicAdd(y, 1.0f);
}
__global__ void countsByRemainder(float *x, float *y, int n) {
  int i = GID;
  x[i] = 1; // expect: missing-bounds-check error
  if ((i + 1) % 256 == 0) atomicAdd(y, 1.0f);
}
__global__ void countsUnderFlag(float *x, float *y, int n) {
  int i = GID;
  const int lane = threadIdx.x;
  for (int round = 0; round < n; round += 500)
    x[i] += 1; // expect: missing-bounds-check error
  if (n < 0 && lane == 255) y[0] = 1;
}
__global__ void writesSentinel(float *x, float *y, int n) {
  int i = GID;
  x[i] = 1; // expect: missing-bounds-check error
  if (i == n) y[0] = 7;
}
__global__ void unbraced(float *x, float *y, int n) {
  int i = GID;
  if (threadIdx.x != 255)
    x[i] = 1; // expect: missing-bounds-check error
  else
    atomicAdd(y, 1.0f);
}
__global__ void unrolled(float *x, float *y, int n) {
  int i = GID;
#pragma unroll
  for (int round = 0; round < 2; ++round) x[i] += round; // expect: missing-bounds-check error
  __syncthreads();
}
__global__ void hidesItsBound(float *x, float *y, int n) {
  int i = GID;
  for (int n = 0; n < 2; ++n) {
    x[i] += n; // expect: missing-bounds-check error
    __syncthreads();
  }
}
__global__ void loadsBesideIndex(float *x, float *y, int n) {
  int i = GID, v = x[i]; // expect: missing-bounds-check error
  y[0] = v;
}
__global__ void callsOutOfView(float *x, float *y, int n) {
  int i = GID;
  x[i] = elsewhere(1); // expect: missing-bounds-check error
}
__global__ void clearsPadding(float *x, float *padded, int n) {
  int i = GID;
  padded[i] = 0;
  x[i] = 1; // expect: missing-bounds-check error
}

void run(int n) {
  float *x, *y, *padded;
  const int blocks = (n + 255) / 256;
  hipMalloc(&x, n * sizeof(float));
  hipMalloc(&y, n * sizeof(float));
  hipMalloc(&padded, blocks * 256 * sizeof(float));
  plain<<<blocks, 256>>>(x, y, n);
  barrierInHelper<<<blocks, 256>>>(x, y, n);
  reverses<<<blocks, 256>>>(x, y, n);
  shuffles<<<blocks, 256>>>(x, y, n);
  countsInHelper<<<blocks, 256>>>(x, y, n);
  countsByRemainder<<<blocks, 256>>>(x, y, n);
  countsUnderFlag<<<blocks, 256>>>(x, y, n);
  writesSentinel<<<blocks, 256>>>(x, y, n);
  unbraced<<<blocks, 256>>>(x, y, n);
  unrolled<<<blocks, 256>>>(x, y, n);
  hidesItsBound<<<blocks, 256>>>(x, y, n);
  loadsBesideIndex<<<blocks, 256>>>(x, y, n);
  callsOutOfView<<<blocks, 256>>>(x, y, n);
  clearsPadding<<<blocks, 256>>>(x, padded, n);
  hipGetLastError();
}
