#include <hip/hip_runtime.h>
extern __device__ float table[];
__global__ void copy(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = table[i];  // expect: missing-bounds-check warning
}
void run(float *x, int n) { copy<<<(n + 255) / 256, 256>>>(x, n); }
