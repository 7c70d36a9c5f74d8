#include <hip/hip_runtime.h>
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
  run(256);
  run(512);
  run(768);
  run(1024);
  run(1280);
  run(1536);
  run(1792);
  run(2048);
  run(1000);
}
