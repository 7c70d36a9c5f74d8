// The division is in a helper that has other callers.
#include <hip/hip_runtime.h>
int per(int total, int parts) { return total / parts; } // expect: grid-floor-division error
__global__ void k(float *x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] *= 2; }
int main() {
  int n = 1000; float *x; hipMalloc(&x, n * 4);
  k<<<per(n, 256), 256>>>(x, n);
  return per(7, 2); // 3 before the fix, 4 after
}
