// Plain accesses beside atomics and flags, and the protocols that make them right.
#include <hip/hip_runtime.h>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
static int blocks(int n) { return (n + 255) / 256; }

__global__ void clearsThenAdds(const float *x, float *total, int n) {
  if (position() == 0)
    *total = 0; // expect: global-race warning
  __syncthreads();
  if (position() < n)
    atomicAdd(total, x[position()]);
}
void clearAndSum(const float *x, float *total, int n) {
  clearsThenAdds<<<blocks(n), 256>>>(x, total, n);
}

__global__ void clearsInOneBlock(const float *x, float *total) {
  if (threadIdx.x == 0)
    total[blockIdx.x] = 0;
  __syncthreads();
  atomicAdd(&total[blockIdx.x], x[position()]);
}
void blockSums(const float *x, float *total) { clearsInOneBlock<<<4, 256>>>(x, total); }

__global__ void clearsItsOwnCounter(const float *x, int *count, int n) {
  int i = position();
  if (i >= n)
    return;
  count[i] = 0; // expect: global-race warning
  for (int j = i + 1; j < n; ++j)
    if (x[j] - x[i] < 1)
      atomicAdd(&count[j], 1);
}
void near(const float *x, int *count, int n) {
  clearsItsOwnCounter<<<blocks(n), 256>>>(x, count, n);
}

__global__ void readsTheSlotFirst(const float *x, int *count, int *list) {
  if (x[position()] > 0) {
    list[*count] = position();
    atomicAdd(count, 1); // expect: global-race warning
  }
}
void compact(const float *x, int *count, int *list) {
  readsTheSlotFirst<<<4, 256>>>(x, count, list);
}

__global__ void dividesByARunningTotal(float *x, float *total) {
  atomicAdd(total, x[position()]); // expect: global-race warning
  __syncthreads();
  x[position()] /= *total;
}
void normalize(float *x, float *total) { dividesByARunningTotal<<<4, 256>>>(x, total); }

__global__ void looksFirst(const int *x, int *most) {
  if (x[position()] > *most)
    atomicMax(most, x[position()]);
}
void atomicMaximum(const int *x, int *most) { looksFirst<<<4, 256>>>(x, most); }

__global__ void retriesASwap(const int *x, int *product) {
  int seen = *product, expected;
  do {
    expected = seen;
    seen = atomicCAS(product, expected, expected * x[position()]);
  } while (seen != expected);
}
void multiply(const int *x, int *product) { retriesASwap<<<4, 256>>>(x, product); }

__global__ void lowersAFlagThatOthersRaise(const float *x, volatile int *bad) {
  if (position() == 0)
    *bad = 0; // expect: global-race warning
  __syncthreads();
  if (!isfinite(x[position()]))
    *bad = 1;
}
void validate(const float *x, int *bad) { lowersAFlagThatOthersRaise<<<4, 256>>>(x, bad); }

__global__ void pollsAFlag(const float *x, int *found) {
  if (*found)
    return;
  if (x[position()] < 0)
    *found = 1;
}
void anyNegative(const float *x, int *found) { pollsAFlag<<<4, 256>>>(x, found); }

__global__ void takesALock(int *lock, float *total, const float *x) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *total += x[blockIdx.x];
  __threadfence();
  atomicExch(lock, 0);
}
void lockedSum(int *lock, float *total, const float *x) { takesALock<<<8, 64>>>(lock, total, x); }

__global__ void waitsForTheGrid(float *x, float *y, int *arrived) {
  x[position()] = position();
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (*static_cast<volatile int *>(arrived) < gridDim.x) {
    }
  }
  __syncthreads();
  y[position()] = x[1023 - position()];
}
void mirror(float *x, float *y, int *arrived) { waitsForTheGrid<<<4, 256>>>(x, y, arrived); }

__global__ void letsTheLastBlockFinish(const float *x, float *partial, unsigned *done) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = x[position()];
    __threadfence();
    isLast = atomicAdd(done, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x == 0) {
    for (int block = 1; block < gridDim.x; ++block)
      partial[0] += partial[block];
    *done = 0;
  }
}
void onePass(const float *x, float *partial, unsigned *done) {
  letsTheLastBlockFinish<<<16, 256>>>(x, partial, done);
}

__global__ void finishesByItsTicket(const float *x, float *total, float *mean, unsigned *done) {
  if (threadIdx.x != 0)
    return;
  atomicAdd(total, x[blockIdx.x]);
  __threadfence();
  if (atomicAdd(done, 1) == gridDim.x - 1) {
    *mean = *total / gridDim.x;
    *done = 0;
  }
}
void average(const float *x, float *total, float *mean, unsigned *done) {
  finishesByItsTicket<<<16, 64>>>(x, total, mean, done);
}
