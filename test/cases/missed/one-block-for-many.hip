// A first program's usual mistake: elements 256 to 9999 are never added.
#include <hip/hip_runtime.h>
__global__ void add(const float *a, float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) b[i] += a[i];
}
int main() {
  const int n = 10000;
  float *a, *b;
  hipMalloc(&a, n * sizeof(float));
  hipMalloc(&b, n * sizeof(float));
  add<<<1, 256>>>(a, b, n);  // expect: incomplete-grid warning
  return hipDeviceSynchronize();
}
