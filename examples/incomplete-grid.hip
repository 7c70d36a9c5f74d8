// The grid is made for blocks of 256 threads and launched with blocks of 128, so half of the
// elements keep their old values.
#include <hip/hip_runtime.h>

__global__ void twice(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

int main() {
  const int n = 10000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  twice<<<(n + 255) / 256, 128>>>(x, n); // expect: incomplete-grid warning
  const hipError_t status = hipGetLastError();
  hipFree(x);
  return status != hipSuccess;
}
