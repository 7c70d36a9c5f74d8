#include <hip/hip_runtime.h>
__global__ void slope(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i + 1] - in[i];  // expect: out-of-bounds error
}
void differences(const float *in, float *out, int n) { slope<<<(n + 255) / 256, 256>>>(in, out, n); }
