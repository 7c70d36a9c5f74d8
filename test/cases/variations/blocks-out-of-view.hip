// Races and barriers in kernels whose block or grid is not in view, or cannot be read.
#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>
#include <algorithm>
int threadsFor(int n);

__global__ void firstStepTooSoon(float *x) {
  extern __shared__ float part[];
  part[threadIdx.x] = x[threadIdx.x];
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half]; // expect: shared-race warning
    __syncthreads();
  }
  x[threadIdx.x] = part[0];
}
void reduce(float *x, int n) {
  int threads = threadsFor(n);
  firstStepTooSoon<<<1, threads, threads * sizeof(float)>>>(x);
}
__global__ void noBarrierAtAll(float *x, int n) {
  __shared__ float scale;
  if (threadIdx.x == 0) scale = x[0]; // expect: shared-race warning
  for (int i = threadIdx.x + 1; i < n; i += blockDim.x) x[i] *= scale;
}
__global__ void tileFilledAgain(float *x) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 16 + threadIdx.x];
  __syncthreads();
  float first = tile[threadIdx.x][threadIdx.y];
  tile[threadIdx.y][threadIdx.x] = first + 1; // expect: shared-race warning
  __syncthreads();
  x[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void narrowTile(float *x) {
  __shared__ float tile[32][8];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 8 + threadIdx.x];
  __syncthreads();
  x[threadIdx.y * 8 + threadIdx.x] = tile[threadIdx.y][7 - threadIdx.x];
}
__global__ void nextRow(float *x, int rows) {
  __shared__ float row[256];
  for (int r = blockIdx.x; r < rows; r += gridDim.x) {
    row[threadIdx.x] = x[size_t(r) * 256 + threadIdx.x]; // expect: shared-race warning
    __syncthreads();
    x[size_t(r) * 256 + threadIdx.x] = row[255 - threadIdx.x];
  }
}
void reverseRows(float *x, int rows) { nextRow<<<std::min(rows, 65535), 256>>>(x, rows); }
__global__ void waitsOnlyIfLong(float *x, int n) {
  __shared__ float row[256];
  row[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  if (n > 4096) __syncthreads();
  x[threadIdx.x] = row[255 - threadIdx.x];
}
void reverse(float *x, int n) { waitsOnlyIfLong<<<1, 256>>>(x, n); }

using Reduce = hipcub::BlockReduce<float, 256>;
__global__ void storageUsedAgain(float *x) {
  __shared__ Reduce::TempStorage storage;
  float sum = Reduce(storage).Sum(x[threadIdx.x]);
  float squares = Reduce(storage).Sum(x[threadIdx.x] * x[threadIdx.x]); // expect: shared-race warning
  if (threadIdx.x == 0) x[256] = sum + squares;
}
__global__ void storageUsedAfterBarrier(float *x) {
  __shared__ Reduce::TempStorage storage;
  Reduce reduce(storage);
  float sum = reduce.Sum(x[threadIdx.x]);
  __syncthreads();
  float squares = reduce.Sum(x[threadIdx.x] * x[threadIdx.x]);
  if (threadIdx.x == 0) x[256] = sum + squares;
}
__global__ void spareThreadsSkipSum(float *sums, const float *x, int n) {
  __shared__ Reduce::TempStorage storage;
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  float sum = Reduce(storage).Sum(x[i]); // expect: barrier-divergence warning
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
void moments(float *sums, float *x, int n) {
  storageUsedAgain<<<1, 256>>>(x);
  storageUsedAfterBarrier<<<1, 256>>>(x);
  spareThreadsSkipSum<<<(n + 255) / 256, 256>>>(sums, x, n);
}

__global__ void returnsEarly(float *x, int n) {
  __shared__ float row[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  row[threadIdx.x] = x[i];
  __syncthreads(); // expect: barrier-divergence warning
  x[i] = row[0];
}
__global__ void wholeBlocksReturn(float *x, int rows) {
  __shared__ float row[256];
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 256;
  if (r >= rows) return;
  row[threadIdx.x] = x[r];
  __syncthreads();
  if (threadIdx.x == 0) x[r] = row[1];
}
__global__ void unevenLoop(float *x, int n) {
  __shared__ float row[256];
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    row[threadIdx.x] = x[i];
    __syncthreads(); // expect: barrier-divergence warning
    x[i] = row[0];
    __syncthreads();
  }
}
__global__ void roundedBlock(float *x, int n) {
  __shared__ float first;
  if (threadIdx.x >= n) return;
  if (threadIdx.x == 0) first = x[0];
  __syncthreads(); // expect: barrier-divergence warning
  x[threadIdx.x] -= first;
}
void shift(float *x, int n) {
  unevenLoop<<<threadsFor(n), 256>>>(x, n);
  roundedBlock<<<1, (n + 63) / 64 * 64>>>(x, n);
}
__global__ void oneThreadDecides(float *x, const int *counts) {
  __shared__ int count;
  if (threadIdx.x == 0) count = counts[0];
  __syncthreads();
  if (!(threadIdx.x == 0 && count < 4))
    __syncthreads(); // expect: barrier-divergence warning
  x[threadIdx.x] = 0;
}
void decide(float *x, const int *counts) { oneThreadDecides<<<1, 256>>>(x, counts); }
