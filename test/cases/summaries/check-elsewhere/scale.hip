// Correct: the other file's function ends the program unless the grid fits.
#include <hip/hip_runtime.h>
void requireWholeBlocks(int n);
__global__ void scale(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
void run(int n) {
  requireWholeBlocks(n);
  float *x;
  hipMalloc(&x, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(x);
}
