#include <cuda_runtime.h>

void upload(float *device, const float *host, int n) {
  cudaMemcpy(device, host, sizeof(n * sizeof(float)), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}
void clear(int *device, int n) {
  cudaMemset(device, 0, sizeof(*device * n)); // expect: memcpy-misuse warning
  cudaMemset(device, 0, sizeof(*device) * n);
}
