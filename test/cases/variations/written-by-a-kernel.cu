// A kernel may change the variable whose address it is given.
#include <cuda_runtime.h>

__global__ void count(int *found) { *found = 9; }
__global__ void clear(float *x) { if (threadIdx.x == 0) x[blockIdx.x] = 0; } // bounds: undecided
int main() {
  float *x;
  int found = 8;
  cudaMalloc(&x, 8 * sizeof(float));
  cudaHostRegister(&found, sizeof found, cudaHostRegisterDefault);
  count<<<1, 1>>>(&found);
  cudaDeviceSynchronize();
  clear<<<found, 64>>>(x);
  cudaHostUnregister(&found);
  cudaFree(x);
}
