// Absent lanes that reach a result through other lanes, and masks that come from a ballot.
#include <hip/hip_runtime.h>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int lane() { return threadIdx.x % 64; }
static int blocks(int n) { return (n + 255) / 256; }

__global__ void returnsBeforeTheSum(const float *x, float *total, int n) {
  if (position() >= n)
    return;
  float sum = x[position()];
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_down(sum, step); // expect: shuffle-divergence warning
  if (lane() == 0)
    atomicAdd(total, sum);
}
void sum(const float *x, float *total, int n) {
  returnsBeforeTheSum<<<blocks(n), 256>>>(x, total, n);
}

__global__ void sumsInsideTheLoop(const float *x, float *total, int n) {
  for (int i = position(); i < n; i += gridDim.x * blockDim.x) {
    float sum = x[i];
    for (int step = 32; step > 0; step /= 2)
      sum += __shfl_down(sum, step); // expect: shuffle-divergence warning
    if (lane() == 0)
      atomicAdd(total, sum);
  }
}
void stridedSum(const float *x, float *total, int n) {
  sumsInsideTheLoop<<<64, 256>>>(x, total, n);
}

__global__ void sumsUnderAGuardOfFixedSize(const float *x, float *total) {
  if (position() < 1000) {
    float sum = x[position()];
    for (int step = 32; step > 0; step /= 2)
      sum += __shfl_xor(sum, step); // expect: shuffle-divergence warning
    if (lane() == 0)
      atomicAdd(total, sum);
  }
}
void sumOfAThousand(const float *x, float *total) {
  sumsUnderAGuardOfFixedSize<<<4, 256>>>(x, total);
}

__global__ void skipsNegativeValues(const float *x, float *total) {
  float sum = x[position()];
  if (sum < 0)
    return;
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_down(sum, step); // expect: shuffle-divergence warning
  if (lane() == 0)
    atomicAdd(total, sum);
}
void sumOfPositives(const float *x, float *total) { skipsNegativeValues<<<4, 256>>>(x, total); }

__global__ void takesTheNextLanesValue(const float *x, float *y, int n) {
  if (position() >= n)
    return;
  y[position()] = __shfl_xor(x[position()], 1); // expect: shuffle-divergence warning
}
void swapNeighbours(const float *x, float *y) { takesTheNextLanesValue<<<4, 256>>>(x, y, 999); }

__global__ void swapsWholePairs(const float *x, float *y, int pairs) {
  if (position() < 2 * pairs)
    y[position()] = __shfl_xor(x[position()], 1);
}
void swapPairs(const float *x, float *y) { swapsWholePairs<<<4, 256>>>(x, y, 499); }

__global__ void sumsInGroupsOfEight(const float *x, float *sums, int rows) {
  if (position() >= 8 * rows)
    return;
  float sum = x[position()];
  for (int step = 4; step > 0; step /= 2)
    sum += __shfl_down(sum, step);
  if (position() % 8 == 0)
    sums[position() / 8] = sum;
}
void groupSums(const float *x, float *sums, int rows) {
  sumsInGroupsOfEight<<<blocks(8 * rows), 256>>>(x, sums, rows);
}

__global__ void skipsWholeRows(const float *x, const float *weight, float *total) {
  if (weight[position() / 64] < 0)
    return;
  float sum = x[position()];
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_down(sum, step);
  if (lane() == 0)
    atomicAdd(total, sum);
}
void weightedSum(const float *x, const float *weight, float *total) {
  skipsWholeRows<<<4, 256>>>(x, weight, total);
}

__global__ void votesFromOutsideTheMask(int *x) {
  const unsigned long long mask = __ballot_sync(~0ull, threadIdx.x > 0);
  x[threadIdx.x] = __all_sync(mask, x[threadIdx.x]); // expect: shuffle-divergence warning
}
void voteAll(int *x) { votesFromOutsideTheMask<<<1, 64>>>(x); }

__global__ void votesFromInsideTheMask(int *x) {
  const unsigned long long mask = __ballot_sync(~0ull, threadIdx.x > 0);
  if (threadIdx.x > 0)
    x[threadIdx.x] = __all_sync(mask, x[threadIdx.x]);
}
void voteSome(int *x) { votesFromInsideTheMask<<<1, 64>>>(x); }

__global__ void votesInTheOtherLanes(int *x) {
  const unsigned long long mask = __ballot_sync(~0ull, threadIdx.x < 8);
  if (threadIdx.x >= 8)
    x[threadIdx.x] = __all_sync(~mask, x[threadIdx.x]);
}
void voteRest(int *x) { votesInTheOtherLanes<<<1, 64>>>(x); }

__global__ void votesOnEitherSide(int *x) {
  const unsigned long long low = __ballot_sync(~0ull, threadIdx.x < 8);
  const unsigned long long mine = threadIdx.x < 8 ? low : ~low;
  x[threadIdx.x] = __all_sync(mine, x[threadIdx.x]);
}
void voteBoth(int *x) { votesOnEitherSide<<<1, 64>>>(x); }

__global__ void votesWithOneLaneMore(int *x) {
  const unsigned long long mask = __ballot_sync(~0ull, threadIdx.x > 0) | 1;
  x[threadIdx.x] = __all_sync(mask, x[threadIdx.x]);
}
void voteMore(int *x) { votesWithOneLaneMore<<<1, 64>>>(x); }
