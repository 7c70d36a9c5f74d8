// Arithmetic in a form that hides it.
#include <hip/hip_runtime.h>

__global__ void remainderBySubtraction(float *x, int rows, int columns, int pitch) { // bounds: conditional
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = i / columns;
  if (row < rows)
    x[row * pitch + (i - row * columns)] = 0;
}

static unsigned roundUp(unsigned n, unsigned lastShift = 16) {
  --n;
  n |= n >> 1;
  n |= n >> 2;
  n |= n >> 4;
  n |= n >> 8;
  n |= n >> lastShift;
  return n + 1;
}
__device__ void clear(float *x, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x)
    x[i] = 0;
}
__global__ void underTwice(float *x, unsigned n) { clear(x, n); }   // bounds: proved
__global__ void notASmear(float *x, unsigned n) { clear(x, n); }    // bounds: undecided

__global__ void downAColumn(float *x, int rows, int columns) { // bounds: proved
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    for (int at = column; at < column + rows * columns; at += columns)
      x[at] = 0;
}

__global__ void butterfly(float *x, unsigned stride) { // bounds: proved
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[2 * i - (i & (stride - 1)) + stride] = 0;
}

// Each round adds to the pointer what the first one added, and more.
__global__ void pointerBumped(float *x, int n) { // bounds: conditional
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x += 3 * i;
    x[2] = 0;
  }
}
__global__ void pointerBumpedTwice(float *x, int n) { // bounds: faulty
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x += i;
    x[0] = 0; // expect: missing-bounds-check error
  }
}

void bump(float *x, int n) { pointerBumped<<<min((n + 255) / 256, 4096), 256>>>(x, n); }

void run(int rows, int columns) {
  if (rows < 1 || columns < 1)
    return;
  float *twice, *matrix, *pairs;
  hipMalloc(&twice, 2 * rows * sizeof(float));
  hipMalloc(&matrix, rows * columns * sizeof(float));
  hipMalloc(&pairs, (1 << 20) * sizeof(float));
  underTwice<<<1, 64>>>(twice, roundUp(rows));
  notASmear<<<1, 64>>>(twice, roundUp(rows, 0));
  downAColumn<<<1, 64>>>(matrix, rows, columns);
  for (unsigned stride = 1 << 19; stride > 0 && stride >= columns; stride /= 2)
    butterfly<<<2048, 256>>>(pairs, stride);
  pointerBumpedTwice<<<2048, 256>>>(pairs, 1 << 20);
  hipFree(twice);
  hipFree(matrix);
  hipFree(pairs);
}

// Rounding up an `n` of 0 leaves all bits set.
__global__ void allOnes(float *x, unsigned n) { clear(x, n); } // bounds: conditional
__global__ void onePastAColumn(float *x, int rows, int columns) { // bounds: faulty
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    for (int at = column; at <= column + rows * columns; at += columns)
      x[at] = 0; // expect: out-of-bounds error
}
void edges(int rows, int columns) {
  float *twice, *matrix;
  hipMalloc(&twice, (2 * rows + 1) * sizeof(float));
  hipMalloc(&matrix, rows * columns * sizeof(float));
  allOnes<<<1, 64>>>(twice, roundUp(rows) - 1);
  onePastAColumn<<<1, 64>>>(matrix, rows, columns);
  hipFree(twice);
  hipFree(matrix);
}
