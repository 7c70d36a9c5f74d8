// One more block would overrun `part`.
#include <hip/hip_runtime.h>
__global__ void k(float *x, float *part, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
  if (threadIdx.x == 0) part[blockIdx.x] = 1;
}
void f(int n) {
  float *x, *part; hipMalloc(&x, n * 4); hipMalloc(&part, (n / 256) * 4);
  k<<<n / 256, 256>>>(x, part, n); // expect: grid-floor-division error
}
