// silent: uninitialized-read
// A kernel's child fills what the host then copies.
#include <cuda_runtime.h>

__global__ void child(int *x) { x[threadIdx.x] = 1; }
__global__ void parent(int *x) {
  child<<<1, 64>>>(x);  // expect: unportable-code warning
}

int main() {
  int *x, result[64];
  cudaMalloc(&x, sizeof result);
  parent<<<1, 64>>>(x);
  cudaMemcpy(result, x, sizeof result, cudaMemcpyDeviceToHost);
  return result[0];
}
