// A count and a mask that the host puts in constant memory are not free to be anything.
#include <hip/hip_runtime.h>

struct Settings {
  unsigned genes;
  unsigned laneMask;
};
__constant__ Settings settings;

__global__ void twoArrays(float *out) {
  extern __shared__ float room[];
  float *first = room;
  float *second = room + 64;
  for (unsigned i = threadIdx.x; i < settings.genes; i += blockDim.x) {
    first[i] = out[i];
    second[i] = 0;
  }
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = first[0] + second[0];
}

__global__ void firstLane(const int *x, int *out) {
  __shared__ int best;
  if (threadIdx.x <= settings.laneMask)
    if ((threadIdx.x & settings.laneMask) == 0)
      best = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0)
    *out = best;
}

void launch(float *out, int *x) {
  twoArrays<<<1, 256, 128 * sizeof(float)>>>(out);
  firstLane<<<1, 256>>>(x, x + 256);
}
