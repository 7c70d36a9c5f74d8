// Each round allocates a buffer, and none releases it.
#include <hip/hip_runtime.h>

__global__ void fill(int *x, int value) { x[threadIdx.x] = value; }

int main() {
  for (int round = 0; round < 1000; ++round) {
    int *x;
    hipMalloc(&x, 256 * sizeof(int)); // expect: resource-leak warning
    fill<<<1, 256>>>(x, round);
  }
  return hipDeviceSynchronize() != hipSuccess;
}
