// Tiles that a loop walks or that share a side of the grid, stencils, and arrays of fixed length.
#include <cmath>

__global__ void walksTile(float *x, int n) {
  for (int i = threadIdx.x; i < 1024; i += 64)
    x[blockIdx.x * 1024 + i] = 0; // expect: missing-bounds-check warning
}
__global__ void walksTileToEnd(float *x, int n) {
  for (int i = threadIdx.x; i < min(1024, n - int(blockIdx.x) * 1024); i += 64)
    x[blockIdx.x * 1024 + i] = 0;
}
void tiles(float *x, int n) {
  walksTile<<<(n + 1023) / 1024, 64>>>(x, n);
  walksTileToEnd<<<(n + 1023) / 1024, 64>>>(x, n);
}

#define COLUMN (blockIdx.x % ((width + 15) / 16) * 16 + threadIdx.x)
#define ROW (blockIdx.x / ((width + 15) / 16) * 16 + threadIdx.y)
__global__ void anyColumn(float *x, int width, int height) {
  if (ROW < height)
    x[ROW * width + COLUMN] = 0; // expect: missing-bounds-check warning
}
__global__ void anyRow(float *x, int width, int height) {
  if (COLUMN < width)
    x[ROW * width + COLUMN] = 0; // expect: missing-bounds-check warning
}
__global__ void inPaddedRows(float *x, int width, int height, int pitch) {
  if (ROW < height)
    x[ROW * pitch + COLUMN] = 0;
}
void folded(float *x, int width, int height, int pitch) {
  const int blocks = (width + 15) / 16 * ((height + 15) / 16);
  anyColumn<<<blocks, dim3(16, 16)>>>(x, width, height);
  anyRow<<<blocks, dim3(16, 16)>>>(x, width, height);
  inPaddedRows<<<blocks, dim3(16, 16)>>>(x, width, height, pitch);
}

__global__ void slope(float *to, const float *from, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < height)
    to[y * width + x] = from[y * width + x] - from[y * width + x - 1]; // expect: out-of-bounds warning
}

__global__ void nearest(float *x, int k) {
  float best[32];
  for (int i = 0; i < k; ++i)
    best[i] = x[i]; // expect: out-of-bounds warning
  x[0] = best[0];
}
__global__ void nearestFew(float *x, int k) {
  float best[32];
  for (int i = 0; i < k; ++i)
    best[i] = x[i];
  x[0] = best[0];
}
void neighbours(float *x, int k) {
  nearest<<<1, 64>>>(x, k);
  if (k <= 32)
    nearestFew<<<1, 64>>>(x, k);
}

__global__ void fill(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void roundSize(float *x) {
  const int n = 1 << 16;
  fill<<<(int)ceil(n / 256), 256>>>(x, n); // expect: grid-floor-division warning
  fill<<<(int)ceil(n / 256.0), 256>>>(x, n);
  fill<<<n / 256, 256>>>(x, n);
}

// The work is under tests of data, but the bound still says which positions are wanted.
__global__ void copyWhereWanted(float *x, const int *ends, int rows, int columns) {
  const int row = blockIdx.x * 16 + threadIdx.x, column = blockIdx.y * 16 + threadIdx.y;
  if (row < rows && row < ends[0] && column < columns)
    x[column * rows + row] = 0;
}
void wrongDivisor(float *x, const int *ends, int rows, int columns) {
  const dim3 grid((rows + 15) / 16, (columns + 15) / columns);
  copyWhereWanted<<<grid, dim3(16, 16)>>>(x, ends, rows, columns); // expect: incomplete-grid warning
}
