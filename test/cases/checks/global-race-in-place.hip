// Kernels that read what they write: across the grid, inside a block, and under tests of data.
#include <hip/hip_runtime.h>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
static int blocks(int n) { return (n + 255) / 256; }

__global__ void addsToItsRow(const float *x, float *sums, int columns, int n) {
  int i = position();
  if (i < n)
    sums[i / columns] += x[i]; // expect: global-race warning
}
void rowSums(const float *x, float *sums, int rows, int columns) {
  addsToItsRow<<<blocks(rows * columns), 256>>>(x, sums, columns, rows * columns);
}

__global__ void keepsAMaximum(const float *x, float *most, int n) {
  if (position() < n && x[position()] > *most)
    *most = x[position()]; // expect: global-race warning
}
void maximum(const float *x, float *most, int n) { keepsAMaximum<<<blocks(n), 256>>>(x, most, n); }

__global__ void reversesInPlace(float *x, int n) {
  int i = position();
  if (i < n)
    x[i] = x[n - 1 - i]; // expect: global-race warning
}
void reverse(float *x, int n) { reversesInPlace<<<blocks(n), 256>>>(x, n); }

__global__ void transposesInPlace(float *x, int n) {
  int column = position(), row = blockIdx.y;
  if (column < n)
    x[row * n + column] = x[column * n + row]; // expect: global-race warning
}
void transpose(float *x, int n) { transposesInPlace<<<dim3(blocks(n), n), 256>>>(x, n); }

__global__ void addsToItsOwnCell(const float *x, float *y, int columns, int pitch, int n) {
  int i = position();
  if (i < n)
    y[i / columns * pitch + i % columns] += x[i];
}
void pitched(const float *x, float *y, int columns, int pitch, int n) {
  addsToItsOwnCell<<<blocks(n), 256>>>(x, y, columns, pitch, n);
}

__global__ void addsWithNoLaunch(const float *x, float *sums, int columns, int n) {
  for (int i = position(); i < n; i += gridDim.x * blockDim.x)
    sums[i / columns] += x[i]; // expect: global-race warning
}

__global__ void mayBeForOneBlock(const float *x, float *y) { y[threadIdx.x] += x[threadIdx.x]; }

__global__ void mayBeForOneThread(const float *x, float *total) { *total += *x; }

__global__ void countsSmallValues(const float *x, float *count) {
  if (x[position()] < 1)
    *count += 1; // expect: global-race warning
}
void countSmall(const float *x, float *count) { countsSmallValues<<<4, 256>>>(x, count); }

__global__ void descendsByTheOneMatch(const int *keys, const int *children, int *node, int key) {
  if (keys[threadIdx.x] == key)
    if (children[*node + threadIdx.x] < 1000)
      *node = children[*node + threadIdx.x];
}
void descend(const int *keys, const int *children, int *node, int key) {
  descendsByTheOneMatch<<<1, 64>>>(keys, children, node, key);
}

__global__ void copiesIntoWalls(const int *isWall, float *x) {
  if (isWall[position()])
    x[position()] = x[position() + 1];
}
void walls(const int *isWall, float *x) { copiesIntoWalls<<<4, 256>>>(isWall, x); }

__global__ void transposesByPairs(float *x, int n) {
  int column = position(), row = blockIdx.y;
  if (column < row) {
    float lower = x[row * n + column];
    x[row * n + column] = x[column * n + row];
    x[column * n + row] = lower;
  }
}
void swapHalves(float *x, int n) { transposesByPairs<<<dim3(blocks(n), n), 256>>>(x, n); }

__global__ void foldsTheUpperPart(float *x, int n, int half) {
  if (position() + half < n)
    x[position()] += x[position() + half];
}
void fold(float *x, int n, int half) { foldsTheUpperPart<<<blocks(half), 256>>>(x, n, half); }

__global__ void scansInOneBlock(float *x) {
  for (int step = 1; step < 256; step *= 2) {
    if (threadIdx.x >= step)
      x[threadIdx.x] += x[threadIdx.x - step]; // expect: global-race warning
    __syncthreads();
  }
}
void scan(float *x) { scansInOneBlock<<<1, 256>>>(x); }

__global__ void readsTheLastPick(const int *start, int *picks, float *y) {
  for (int m = start[blockIdx.x] + 1; m < start[blockIdx.x + 1]; ++m) {
    y[position()] += picks[m - 1];
    __syncthreads();
    if (threadIdx.x == 0)
      picks[m] = m; // expect: global-race warning
  }
}
void pick(const int *start, int *picks, float *y) { readsTheLastPick<<<4, 256>>>(start, picks, y); }

__global__ void waitsForTheLastPick(const int *start, int *picks, float *y) {
  for (int m = start[blockIdx.x] + 1; m < start[blockIdx.x + 1]; ++m) {
    y[position()] += picks[m - 1];
    if (threadIdx.x == 0)
      picks[m] = m;
    __syncthreads();
  }
}
void pickInTurn(const int *start, int *picks, float *y) {
  waitsForTheLastPick<<<4, 256>>>(start, picks, y);
}

__global__ void readsWhatOneThreadSets(float *x, float *scale) {
  if (position() == 0)
    *scale = 1 / x[0]; // expect: global-race warning
  __syncthreads();
  x[position() + 1] *= *scale;
}
void rescale(float *x, float *scale) { readsWhatOneThreadSets<<<4, 256>>>(x, scale); }
