#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void bySwitch(float *x) {
  switch (threadIdx.x % 3) { // expect: divergent-branch warning
  case 0: x[GID] = sinf(x[GID]); break;
  case 1: x[GID] = cosf(x[GID]); break;
  default: x[GID] = expf(x[GID]);
  }
}
__global__ void alignedSwitch(float *x) {
  switch (threadIdx.x / warpSize) {
  case 0: x[GID] = sinf(x[GID]); break;
  default: x[GID] = expf(x[GID]);
  }
}
__global__ void chain(float *x) {
  int kind = GID & 3;
  if (kind == 0) x[GID] = sinf(x[GID]); // expect: divergent-branch warning
  else if (kind == 1) x[GID] = cosf(x[GID]);
  else if (kind == 2) x[GID] = tanf(x[GID]);
  else x[GID] = expf(x[GID]);
}
__global__ void by32(float *x) {
  if ((GID / 32) % 2 == 0) x[GID] *= 2; // expect: divergent-branch warning
  else x[GID] += 3;
}
__global__ void byReturn(float *x) {
  if (threadIdx.x & 1) { x[GID] = sinf(x[GID]); return; } // expect: divergent-branch warning
  x[GID] = cosf(x[GID]);
}
__device__ bool isEven(int i) { return i % 2 == 0; }
__global__ void byHelper(float *x) {
  const bool even = isEven(GID);
  if (even) x[GID] = sinf(x[GID]); // expect: divergent-branch warning
  else x[GID] = cosf(x[GID]);
}
__global__ void halves(float *x) {
  if (threadIdx.x < 128) x[GID] = sinf(x[GID]);
  else x[GID] = cosf(x[GID]);
}
__global__ void leaders(float *x) {
  if (threadIdx.x % 32 == 0) x[GID] = sinf(x[GID]);
  if (threadIdx.x == 0) x[GID] = logf(x[GID]);
  else x[GID] = cosf(x[GID]);
}
__global__ void border(float *x, int w, int h) {
  int i = GID, col = i % w, row = i / w;
  if (i >= w * h) return;
  if (col == 0 || col == w - 1 || row == 0) x[i] = sinf(x[i]);
  else x[i] = cosf(x[i]);
}
__global__ void tail(float *x, float *spare, int n) {
  if (threadIdx.x < n) x[threadIdx.x] = sinf(x[threadIdx.x]);
  else spare[threadIdx.x] = cosf(spare[threadIdx.x]);
}
__global__ void byData(float *x) {
  if (x[GID] > 0) x[GID] = sinf(x[GID]);
  else x[GID] = cosf(x[GID]);
}
__global__ void anyBlock(float *x) {
  for (unsigned s = 1; s < blockDim.x; s <<= 1) {
    if ((threadIdx.x & (2 * s - 1)) == 0) x[GID] += x[GID + s]; // expect: divergent-branch warning
    __syncthreads();
  }
}
void run(float *x, int w, int h, int threads) {
  bySwitch<<<4, 256>>>(x);
  alignedSwitch<<<4, 256>>>(x);
  chain<<<4, 256>>>(x);
  by32<<<4, 256>>>(x);
  byReturn<<<4, 256>>>(x);
  byHelper<<<4, 256>>>(x);
  halves<<<4, 256>>>(x);
  leaders<<<4, 256>>>(x);
  border<<<(w * h + 255) / 256, 256>>>(x, w, h);
  border<<<4, 256>>>(x, 32, 32);
  tail<<<1, 256>>>(x, x, 200);
  byData<<<4, 256>>>(x);
  anyBlock<<<4, threads>>>(x);
}
