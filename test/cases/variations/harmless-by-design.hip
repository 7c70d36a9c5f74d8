// Idioms that look like faults, each beside the fault that it looks like.
#include <chrono>
#include <hip/hip_runtime.h>

// All lanes read ahead, and only each group's leader stores a result.
__global__ void sumGroups(const float *in, float *out) {
  __shared__ volatile float parts[256 + 8];
  float sum = in[threadIdx.x];
  parts[threadIdx.x] = sum; // expect: shared-race note
  parts[threadIdx.x] = sum += parts[threadIdx.x + 8];
  if (threadIdx.x % 16 == 0)
    out[threadIdx.x / 16] = sum;
}
__global__ void sumNeighbours(const float *in, float *out) {
  __shared__ volatile float parts[256 + 8];
  parts[threadIdx.x] = in[threadIdx.x]; // expect: shared-race warning
  out[threadIdx.x] = parts[threadIdx.x + 8];
}

__global__ void unpack(const float *in, float *even, float *odd) {
  if (threadIdx.x % 2 == 0)
    even[threadIdx.x / 2] = in[threadIdx.x];
  else
    odd[threadIdx.x / 2] = in[threadIdx.x];
}

__global__ void keepLarger(const int *in, int *out) {
  if (threadIdx.x % 2 == 0) // expect: divergent-branch warning
    out[threadIdx.x] = max(in[threadIdx.x], in[threadIdx.x + 1]);
}

__device__ void acquire(int *lock), release(int *lock);
__global__ void locked(int *lock, float *total) {
  if (threadIdx.x == 0) {
    acquire(lock);
    *total += blockIdx.x;
    release(lock);
  }
}

template <int Width> void unpackBy(const float *in, float *x, float *y) { unpack<<<1, Width>>>(in, x, y); }

void run(const float *in, float *x, float *y, int *lock, int width) {
  sumGroups<<<1, 256>>>(in, x);
  sumNeighbours<<<1, 256>>>(in, x);
  locked<<<8, 64>>>(lock, x);
  keepLarger<<<1, 256>>>(lock, lock + 512);
  switch (width) {
  case 32: unpackBy<32>(in, x, y); break;
  case 64: unpackBy<64>(in, x, y); break;
  }
}

template <class T> void clearAll(T *x, int n) { hipMemset(x, 0.0, n * sizeof(T)); }

__constant__ float weights[4];
void setWeights() {
  const float own[4] = {1, 2, 3, 4};
  hipMemcpyToSymbol(weights, own, sizeof own, 0, hipMemcpyHostToDevice);
  hipMemcpyToSymbol(weights, own, sizeof own, 0, hipMemcpyDeviceToDevice); // expect: memcpy-misuse error
}

double timeCopy() {
  int *onDevice, *onHost;
  hipMalloc(&onDevice, sizeof(int));
  hipHostMalloc(&onHost, sizeof(int));
  const auto start = std::chrono::steady_clock::now();
  hipMemcpy(onHost, onDevice, sizeof(int), hipMemcpyDeviceToHost); // expect: uninitialized-read note
  const auto end = std::chrono::steady_clock::now();
  hipFree(onDevice);
  hipHostFree(onHost);
  return std::chrono::duration<double>(end - start).count();
}
