// The buffer is released before its contents are copied back.
#include <hip/hip_runtime.h>

__global__ void count(int *x) { x[threadIdx.x] = threadIdx.x; }

int main() {
  int *x, result[256];
  hipMalloc(&x, sizeof(result));
  count<<<1, 256>>>(x);
  if (hipGetLastError() != hipSuccess)
    return 1;
  hipFree(x);
  hipMemcpy(result, x, sizeof(result), hipMemcpyDeviceToHost); // expect: use-after-free error
  return result[0];
}
