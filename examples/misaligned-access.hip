// A row has 258 floats, so every other row starts halfway through a float4.
#include <hip/hip_runtime.h>

__global__ void clear(float *x, int columns) {
  float4 *row = reinterpret_cast<float4 *>(x + blockIdx.x * columns);
  row[threadIdx.x] = make_float4(0, 0, 0, 0); // expect: misaligned-access warning
}

int main() {
  const int rows = 100, columns = 258;
  float *x;
  hipMalloc(&x, rows * columns * sizeof(float));
  clear<<<rows, 64>>>(x, columns);
  return hipDeviceSynchronize() != hipSuccess;
}
