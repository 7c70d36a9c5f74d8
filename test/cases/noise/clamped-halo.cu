// An index that is clamped to the data does not follow the thread past its end.
#include <cuda_runtime.h>

__global__ void blur(const float *in, float *out, int width, int radius) {
  __shared__ float halo[64];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  halo[threadIdx.x] = in[max(0, min(x - radius, width - 1))];
  __syncthreads();
  if (x < width)
    out[x] = halo[threadIdx.x];
}

void launch(const float *in, float *out, int width, int radius) {
  blur<<<(width + 63) / 64, 64>>>(in, out, width, radius);
}
