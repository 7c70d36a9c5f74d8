// Two bounds and a row length show how long a caller's matrix is.
#include <cuda_runtime.h>

__global__ void oneColumnMore(float *sums, const float *x, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  for (int column = 0; column <= columns; ++column)
    sums[row] += x[row * columns + column]; // expect: out-of-bounds warning
}

__global__ void rightNeighbour(float *slopes, const float *x, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < height)
    slopes[row * width + column] = x[row * width + column + 1]; // expect: out-of-bounds warning
}

__global__ void insideRow(float *slopes, const float *x, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width - 1 && row < height)
    slopes[row * width + column] = x[row * width + column + 1];
}

// The offsets of all cells have one more entry, for the end of the last.
__global__ void cellSums(float *sums, const float *x, const int *starts, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < height)
    for (int i = starts[row * width + column]; i < starts[row * width + column + 1]; ++i)
      sums[row * width + column] += x[i];
}

__global__ void swappedInPlanes(float *x, int width, int height) {
  for (int row = threadIdx.x; row < width; row += blockDim.x)
    for (int column = 0; column < height; ++column)
      x[(blockIdx.x * height + row) * width + column] = 0; // expect: out-of-bounds warning
}

// The guard is the picture's, and the patch is smaller.
__global__ void paste(float *picture, const float *patch, int width, int height, int patchWidth,
                      int left) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y;
  if (column + left < width)
    picture[row * width + column + left] =
        patch[row * patchWidth + column]; // expect: out-of-bounds warning
}

// A dense row goes into a longer one.
__global__ void pad(float *padded, const float *dense, int width, int pitch) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < width)
    padded[blockIdx.y * pitch + column] = dense[blockIdx.y * width + column];
}

void run(float *y, float *x, const int *starts, int width, int height, int pitch, int left) {
  const dim3 grid((width + 15) / 16, (height + 15) / 16), block(16, 16);
  oneColumnMore<<<(height + 255) / 256, 256>>>(y, x, height, width);
  rightNeighbour<<<grid, block>>>(y, x, width, height);
  insideRow<<<grid, block>>>(y, x, width, height);
  cellSums<<<grid, block>>>(y, x, starts, width, height);
  swappedInPlanes<<<3, 64>>>(x, width, height);
  paste<<<dim3((min(pitch, width - left) + 63) / 64, height), 64>>>(y, x, width, height, pitch, left);
  pad<<<dim3((pitch + 63) / 64, height), 64>>>(y, x, width, pitch);
}
