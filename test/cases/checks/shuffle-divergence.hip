// Shuffles and votes that read absent lanes, and some whose absent lanes do not matter.
#include <hip/hip_runtime.h>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int lane() { return threadIdx.x % 64; }
static int blocks(int n) { return (n + 255) / 256; }

__global__ void keepsTenLanesOfTheLastWave(const float *x, float *total, int n) {
  if (position() >= n)
    return;
  float sum = x[position()];
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_down(sum, step); // expect: shuffle-divergence warning
  if (lane() == 0)
    atomicAdd(total, sum);
}
void shortSum(const float *x, float *total) {
  keepsTenLanesOfTheLastWave<<<4, 256>>>(x, total, 970);
}

__global__ void readsTheLeaderFromTheOtherArm(float *x) {
  float value = x[position()];
  if (lane() != 0)
    x[position()] = __shfl(value, 0); // expect: shuffle-divergence warning
}
void broadcast(float *x) { readsTheLeaderFromTheOtherArm<<<4, 256>>>(x); }

__global__ void scansUnderItsTest(int *x) {
  int sum = x[position()];
  for (int step = 1; step < 64; step *= 2)
    if (lane() >= step)
      sum += __shfl_up(sum, step); // expect: shuffle-divergence warning
  x[position()] = sum;
}
void scan(int *x) { scansUnderItsTest<<<4, 256>>>(x); }

__global__ void sumsWithTheFirstFourLanes(const float *partial, float *total) {
  if (threadIdx.x < 4) {
    float sum = partial[threadIdx.x];
    for (int step = 32; step > 0; step /= 2)
      sum += __shfl_down(sum, step); // expect: shuffle-divergence warning
    if (threadIdx.x == 0)
      *total = sum;
  }
}
void finish(const float *partial, float *total) {
  sumsWithTheFirstFourLanes<<<1, 256>>>(partial, total);
}

__global__ void votesInOneArm(int *x) {
  int any = 0;
  if (lane() < 16)
    any = __any_sync(~0ull, x[position()]); // expect: shuffle-divergence warning
  x[position()] = any;
}
void vote(int *x) { votesInOneArm<<<4, 256>>>(x); }

__global__ void padsWithZero(const float *x, float *total, int n) {
  float sum = position() < n ? x[position()] : 0;
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_down(sum, step);
  if (lane() == 0)
    atomicAdd(total, sum);
}
void paddedSum(const float *x, float *total, int n) {
  padsWithZero<<<blocks(n), 256>>>(x, total, n);
}

__global__ void leavesByWholeWaves(const float *x, float *sums, int rows) {
  int row = position() / 64;
  if (row >= rows)
    return;
  float sum = x[position()];
  for (int step = 32; step > 0; step /= 2)
    sum += __shfl_down(sum, step);
  if (lane() == 0)
    sums[row] = sum;
}
void rowSums(const float *x, float *sums, int rows) {
  leavesByWholeWaves<<<(rows + 3) / 4, 256>>>(x, sums, rows);
}

__global__ void dropsWhatAbsentLanesGive(const float *x, float *total, int n) {
  if (position() >= n)
    return;
  float sum = x[position()];
  for (int step = 32; step > 0; step /= 2) {
    float other = __shfl_down(sum, step);
    if (position() + step < n)
      sum += other;
  }
  if (lane() == 0)
    atomicAdd(total, sum);
}
void testedSum(const float *x, float *total) {
  dropsWhatAbsentLanesGive<<<4, 256>>>(x, total, 970);
}

__global__ void sumsFourLanesInTwoSteps(const float *partial, float *total) {
  if (threadIdx.x < 4) {
    float sum = partial[threadIdx.x];
    sum += __shfl_down(sum, 2);
    sum += __shfl_down(sum, 1);
    if (threadIdx.x == 0)
      *total = sum;
  }
}
void finishInTwoSteps(const float *partial, float *total) {
  sumsFourLanesInTwoSteps<<<1, 256>>>(partial, total);
}

__global__ void readsOnlyEarlierLanes(int *x, int n) {
  if (position() >= n)
    return;
  int sum = x[position()];
  for (int step = 1; step < 64; step *= 2) {
    int before = __shfl_up(sum, step);
    if (lane() >= step)
      sum += before;
  }
  x[position()] = sum;
}
void guardedScan(int *x, int n) { readsOnlyEarlierLanes<<<blocks(n), 256>>>(x, n); }

__global__ void votesAmongThoseLeft(const int *x, int *count, int n) {
  if (position() >= n)
    return;
  int votes = __popcll(__ballot(x[position()] > 0));
  if (lane() == 0)
    atomicAdd(count, votes);
}
void count(const int *x, int *count, int n) {
  votesAmongThoseLeft<<<blocks(n), 256>>>(x, count, n);
}
