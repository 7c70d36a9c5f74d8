// What only the first 32 lanes of a wavefront get to is right for 32 lanes.
#include <hip/hip_runtime.h>

__device__ float first(float v) { return __shfl(v, 0); }

__global__ void oneHeadABlock(float *x, const float *from, int heads) {
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int each = (heads + gridDim.x - 1) / gridDim.x;
  for (int head = warp; head < each; head += 8)
    x[(blockIdx.x * each + head) * 32 + lane] = first(from[lane]);
}

// The leader of four idle lanes hands on their result.
__global__ void leaders(int *sums, const int *parts) {
  if (threadIdx.x % 4 == 0)
    sums[threadIdx.x / 4] = parts[threadIdx.x] + 1;
}

void run(float *x, const float *from, int *sums, const int *parts) {
  oneHeadABlock<<<16, 256>>>(x, from, 16);
  leaders<<<1, 256>>>(sums, parts);
}
