#include <cuda_runtime.h>
__global__ void scaleKernel(int n, const float *a, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = 2 * a[i];  // expect: out-of-bounds error
}
void launchScale(int n, const float *a, float *out) { scaleKernel<<<(n + 255) / 256, 256>>>(n, a, out); }
