// With this macro, hipLaunchKernelGGL is a function, and takes a kernel with a comma in its name.
#define HIP_TEMPLATE_KERNEL_LAUNCH
#include <hip/hip_runtime.h>

template <int Rows, int Columns, typename T> __global__ void clear(T *x) {  // bounds: faulty
  x[threadIdx.x + Rows * Columns] = 0;  // expect: missing-bounds-check error
}

int main() {
  float *x;
  hipMalloc(&x, 64 * sizeof(float));
  hipLaunchKernelGGL(clear<2, 3>, dim3(1), dim3(64), 0, 0, x);
  return hipGetLastError();
}
