// No allocation is in view, so each kernel states what it needs.
#include <hip/hip_runtime.h>

__global__ void rows(const float *in, float *out, int height, int width, int pitch) {  // bounds: conditional
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * pitch + x];
}

__global__ void fixedTile(float *out, int n) {  // bounds: conditional
  __shared__ float tile[128];
  tile[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x < n) out[threadIdx.x] = tile[0];
}

template <typename T, int Width> __global__ void notInstantiated(T *x, int n) {  // bounds: conditional
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int k = 0; k < Width; ++k) x[i * Width + k] = 0;
}

__global__ void pairs(float2 *points, int count) {  // bounds: conditional
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) points[i].x = 0;
}

// The condition is in the launcher's names, which are not the kernel's.
void clearHalf(float2 *all, int count) { pairs<<<(count / 2 + 255) / 256, 256>>>(all, count / 2); }
