// Nothing makes a thread wait until the element that it reads has been written.
#include <hip/hip_runtime.h>

__global__ void reverse(float *x) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = tile[255 - threadIdx.x];
}

int main() {
  const int n = 256;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  reverse<<<1, 256>>>(x);
  return hipDeviceSynchronize() != hipSuccess;
}
