// Updates under tests, of flags, and of an object's memory.
#include <hip/hip_runtime.h>

__constant__ int length;

__global__ void countsTheNearest(const float *distances, int *counts) {
  int nearest = -1;
  float least = 100;
  for (int k = 0; k < 8; ++k)
    if (distances[threadIdx.x * 8 + k] < least) {
      least = distances[threadIdx.x * 8 + k];
      nearest = k;
    }
  if (threadIdx.x < length && nearest >= 0)
    atomicAdd(&counts[nearest], 1); // expect: uninitialized-read warning
}
void assign(const float *distances) {
  int *counts;
  hipMalloc(&counts, 8 * sizeof(int));
  countsTheNearest<<<1, 256>>>(distances, counts);
  hipFree(counts);
}

__global__ void flagsNegatives(const float *x, int *flag) {
  if (x[threadIdx.x] < 0)
    *flag = 1;
}
int hasNegatives(const float *x, bool clears) {
  int *flag, *cleared, result;
  hipMalloc(&flag, sizeof(int));
  hipMalloc(&cleared, sizeof(int));
  hipMemset(cleared, 0, sizeof(int));
  flagsNegatives<<<1, 256>>>(x, flag);
  flagsNegatives<<<1, 256>>>(x, cleared);
  hipMemcpy(&result, cleared, sizeof(int), hipMemcpyDeviceToHost);
  hipMemcpy(&result, flag, sizeof(int), hipMemcpyDeviceToHost); // expect: uninitialized-read warning
  hipFree(flag);
  hipFree(cleared);
  return result;
}

__global__ void addsToAField(float *total) {
  atomicAdd(total, 1); // expect: uninitialized-read warning
}
__global__ void addsToAnotherField(float *total) { atomicAdd(total, 1); }
class Totals {
public:
  Totals() {
    hipMalloc(&neverCleared, sizeof(float));
    hipMalloc(&clearedOnDemand, sizeof(float));
  }
  ~Totals() {
    hipFree(neverCleared);
    hipFree(clearedOnDemand);
  }
  void reset() { hipMemset(clearedOnDemand, 0, sizeof(float)); }
  void add() {
    addsToAField<<<1, 256>>>(neverCleared);
    addsToAnotherField<<<1, 256>>>(clearedOnDemand);
  }

private:
  float *neverCleared, *clearedOnDemand;
};

__global__ void hasNoLaunch(const int *keys, int *counts) {
  __shared__ int bins[64];
  atomicAdd(&bins[keys[threadIdx.x] & 63], 1); // expect: uninitialized-read warning
  __syncthreads();
  if (threadIdx.x < 64)
    atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}
