// Division by a multiplication and a shift, whose constants the host works out.
#include <hip/hip_runtime.h>

static uint3 prepare(uint32_t divisor, uint32_t extraShift = 0) {
  uint32_t bits = 0;
  while (bits < 32 && (uint32_t{1} << bits) < divisor)
    ++bits;
  const uint32_t multiplier =
      (uint32_t)((uint64_t{1} << 32) * ((uint64_t{1} << bits) - divisor) / divisor + 1);
  return make_uint3(multiplier, bits + extraShift, divisor);
}

__device__ void transpose(float *x, uint32_t rows, uint3 columns) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * columns.z)
    return;
  const uint32_t row = (__umulhi(i, columns.x) + i) >> columns.y;
  x[(i - row * columns.z) * rows + row] = 0; // expect: out-of-bounds error
}
__global__ void exact(float *x, uint32_t rows, uint3 columns) { transpose(x, rows, columns); } // bounds: proved
__global__ void shiftedTooFar(float *x, uint32_t rows, uint3 columns) { transpose(x, rows, columns); } // bounds: faulty

void run(uint32_t rows, uint32_t columns) {
  float *x;
  hipMalloc(&x, rows * columns * sizeof(float));
  exact<<<(rows * columns + 255) / 256, 256>>>(x, rows, prepare(columns));
  shiftedTooFar<<<(rows * columns + 255) / 256, 256>>>(x, rows, prepare(columns, 1));
  hipFree(x);
}
