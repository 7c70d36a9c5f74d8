// Threads that meet at one element of global memory, and threads that only seem to.
#include <hip/hip_runtime.h>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
static int blocks(int n) { return (n + 255) / 256; }

__global__ void addsToOneTotal(const float *x, float *total, int n) {
  if (position() < n)
    total[0] += x[position()]; // expect: global-race warning
}
void sum(const float *x, float *total, int n) { addsToOneTotal<<<blocks(n), 256>>>(x, total, n); }

__global__ void countsMatches(const int *x, int *count, int n) {
  if (position() < n && x[position()] > 0)
    ++*count; // expect: global-race warning
}
void count(const int *x, int *count, int n) { countsMatches<<<blocks(n), 256>>>(x, count, n); }

__global__ void leadersAdd(const float *partial, float *total) {
  if (threadIdx.x == 0)
    *total += partial[blockIdx.x]; // expect: global-race warning
}
void gather(const float *partial, float *total) { leadersAdd<<<16, 256>>>(partial, total); }

__global__ void forgetsTheBlock(const float *x, float *y) {
  y[threadIdx.x] = x[position()]; // expect: global-race warning
}
void narrow(const float *x, float *y) { forgetsTheBlock<<<4, 256>>>(x, y); }

__global__ void addsAlongARow(const float *x, float *sums, int rows, int columns) {
  int column = position(), row = blockIdx.y;
  if (column < columns)
    sums[row] += x[row * columns + column]; // expect: global-race warning
}
void rowSumsIn2D(const float *x, float *sums, int rows, int columns) {
  addsAlongARow<<<dim3(blocks(columns), rows), 256>>>(x, sums, rows, columns);
}

__global__ void smoothsInPlace(float *x, int n) {
  int i = position();
  if (i > 0 && i < n - 1)
    x[i] = (x[i - 1] + x[i + 1]) / 2; // expect: global-race warning
}
void smooth(float *x, int n) { smoothsInPlace<<<blocks(n), 256>>>(x, n); }

__global__ void waitsForOtherBlocks(float *x, float *y) {
  int i = position();
  x[i] = i; // expect: global-race warning
  __syncthreads();
  y[i] = x[1023 - i];
}
void mirror(float *x, float *y) { waitsForOtherBlocks<<<4, 256>>>(x, y); }

__global__ void sumsTheBlocksResults(const float *x, float *partial, float *total) {
  if (threadIdx.x == 0)
    partial[blockIdx.x] = x[position()]; // expect: global-race warning
  __syncthreads();
  if (position() == 0) {
    float sum = 0;
    for (int block = 0; block < gridDim.x; ++block)
      sum += partial[block];
    *total = sum;
  }
}
void twoStages(const float *x, float *partial, float *total) {
  sumsTheBlocksResults<<<64, 256>>>(x, partial, total);
}

__global__ void addsAtomically(const float *x, float *total, int n) {
  if (position() < n)
    atomicAdd(total, x[position()]);
}
void atomicSum(const float *x, float *total, int n) {
  addsAtomically<<<blocks(n), 256>>>(x, total, n);
}

__global__ void raisesAFlag(const float *x, int *found, int *size, int n) {
  if (position() < n && x[position()] < 0)
    *found = 1;
  *size = n;
}
void search(const float *x, int *found, int *size, int n) {
  raisesAFlag<<<blocks(n), 256>>>(x, found, size, n);
}

__global__ void copiesOneValue(const float *x, float *y) { y[blockIdx.x] = 2 * x[blockIdx.x]; }
void perBlock(const float *x, float *y) { copiesOneValue<<<4, 256>>>(x, y); }

__global__ void scatters(const float *x, const int *place, float *y, int n) {
  if (position() < n)
    y[place[position()]] += x[position()];
}
void permute(const float *x, const int *place, float *y, int n) {
  scatters<<<blocks(n), 256>>>(x, place, y, n);
}

__global__ void swapsPairs(float *x, int n) {
  int i = position();
  if (i < n / 2) {
    float first = x[i];
    x[i] = x[n - 1 - i];
    x[n - 1 - i] = first;
  }
}
void reverseByPairs(float *x, int n) { swapsPairs<<<blocks(n), 256>>>(x, n); }

__global__ void smoothsOneColour(float *x, int n, int colour) {
  int i = position();
  if (i > 0 && i < n - 1 && i % 2 == colour)
    x[i] = (x[i - 1] + x[i + 1]) / 2;
}
void redBlack(float *x, int n, int colour) { smoothsOneColour<<<blocks(n), 256>>>(x, n, colour); }

__global__ void reducesItsOwnPart(float *x) {
  float *part = x + blockIdx.x * 256;
  for (int step = 128; step > 0; step /= 2) {
    if (threadIdx.x < step)
      part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
}
void reduceParts(float *x) { reducesItsOwnPart<<<4, 256>>>(x); }

__global__ void storesAWavesSum(const float *x, float *sums) {
  float sum = x[position()];
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_xor(sum, step);
  sums[position() / 64] = sum;
}
void waveSums(const float *x, float *sums) { storesAWavesSum<<<4, 256>>>(x, sums); }

struct List { int count, items[4]; };
__global__ void ownCount(List *lists, int *total) {
  List &list = lists[blockIdx.x * blockDim.x + threadIdx.x];
  list.count = 1;
  list.items[0] = threadIdx.x;
  int sum = 0;
  for (int i = 0; i < list.count; ++i)
    sum += list.items[i];
  atomicAdd(total, sum);
}
void ownCounts(List *lists, int *total) { ownCount<<<4, 64>>>(lists, total); }
