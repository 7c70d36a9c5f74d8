#include <hip/hip_runtime.h>
#include <optional>
__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= 2;  // expect: missing-bounds-check error
}
static void run(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(x, n);
  hipFree(x);
}
int main() {
  std::optional<int> size = 1000;
  run(*size);
}
