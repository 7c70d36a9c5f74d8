// Correct. The two files call each other without end, and the join must stop all the same.
#include <hip/hip_runtime.h>
void coarsen(float *x, int n);
__global__ void halve(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] /= 2;
}
void smooth(float *x, int n) {
  halve<<<(n + 255) / 256, 256>>>(x, n);
  coarsen(x, n);
}
