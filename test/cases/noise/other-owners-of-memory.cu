// silent: resource-leak
// silent: uninitialized-read
#include <cuda_runtime.h>

// The compiler moves this loop to the device.
void viaDirectives(float *result) {
  float *x;
  cudaMalloc(&x, 256 * sizeof(float));
#pragma acc parallel loop deviceptr(x)
  for (int i = 0; i < 256; ++i)
    x[i] = i;
  cudaMemcpy(result, x, sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(x);
}

// One side of the choice is lost, and the other is still returned.
struct Pool {
  void *spare[8];
  void *take(int slot, size_t bytes);
};
void *Pool::take(int slot, size_t bytes) {
  if (slot >= 0)
    return spare[slot];
  void *fresh;
  cudaMalloc(&fresh, bytes);
  return fresh;
}

bool isRight(const float *result);
int main() {
  const int sizes[] = {256, 512};
  for (const int n : sizes) {
    float *x, first;
    cudaMalloc(&x, n * sizeof(float));
    cudaMemset(x, 0, n * sizeof(float));
    if (!isRight(&first))
      return 1;
    cudaMemcpy(&first, x, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(x);
  }
}
