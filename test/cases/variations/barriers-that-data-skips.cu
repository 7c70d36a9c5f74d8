#include <cub/cub.cuh>
#include <cuda_runtime.h>

__global__ void skipsEmptyRows(float *sums, const float *x, const int *lengths, int rows) {
  __shared__ int length;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    if (threadIdx.x == 0)
      length = lengths[row]; // expect: shared-race warning
    __syncthreads();
    if (length == 0)
      continue;
    sums[row * 256 + threadIdx.x] = x[threadIdx.x];
    __syncthreads();
  }
}

// Who skips the barrier leaves the loop.
__global__ void untilSettled(float *x) {
  __shared__ int isSettled;
  while (true) {
    if (threadIdx.x == 0)
      isSettled = x[0] < 1;
    __syncthreads();
    if (isSettled == 1)
      break;
    x[threadIdx.x] /= 2;
    __syncthreads();
  }
}

// Each group has 32 places, and the data says how many it uses.
__global__ void slices(int *out, const int *in, const int *counts) {
  __shared__ int places[8 * 32];
  const int group = threadIdx.x / 32;
  for (int i = threadIdx.x % 32; i < counts[blockIdx.x * 8 + group]; i += 32)
    places[group * 32 + i] = in[i];
  out[blockIdx.x * 256 + threadIdx.x] = places[threadIdx.x];
}

__global__ void polls(int *out, int wanted) {
  __shared__ int found;
  if (threadIdx.x == 0)
    found = 0;
  __syncthreads();
  while (found < wanted) {
    atomicAdd(&found, 1);
    if (found > 1000)
      break;
  }
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = found;
}

__constant__ int tileLength;

__global__ void tilesOfConstantLength(float *sums, const float *x, int tiles) {
  extern __shared__ float tile[];
  for (int t = 0; t < tiles; ++t) {
    for (int i = threadIdx.x; i < tileLength; i += blockDim.x)
      tile[tileLength - 1 - i] = x[t * tileLength + i]; // expect: shared-race warning
    __syncthreads();
    sums[threadIdx.x] += tile[0];
  }
}

__global__ void exchangesTwice(int *out) {
  using Exchange = cub::BlockExchange<int, 256, 4>;
  __shared__ Exchange::TempStorage storage;
  int keys[4] = {}, values[4] = {};
  Exchange(storage).BlockedToStriped(keys);
  Exchange(storage).BlockedToStriped(values); // expect: shared-race warning
  out[threadIdx.x] = keys[0] + values[0];
}

__global__ void sumsItems(int *out) {
  using Reduce = cub::BlockReduce<int, 256>;
  __shared__ Reduce::TempStorage storage;
  int items[4] = {};
  out[threadIdx.x] = Reduce(storage).Sum<4>(items);
}

void run(float *y, float *x, int *out, const int *counts, int n) {
  skipsEmptyRows<<<8, 256>>>(y, x, counts, n);
  untilSettled<<<1, 256>>>(x);
  slices<<<8, 256>>>(out, counts, counts);
  polls<<<8, 256>>>(out, n);
  tilesOfConstantLength<<<1, 256, 4096>>>(y, x, n);
  exchangesTwice<<<1, 256>>>(out);
  sumsItems<<<1, 256>>>(out);
}
