// A call out of view may hold a barrier, but not where only some threads make it.
#include <cuda_runtime.h>
#include <new>

__device__ float weigh(float value);

__global__ void refillsTooEarly(const float *in, float *out, int n, int rounds) {
  __shared__ float tile[256];
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = in[round * 256 + threadIdx.x]; // expect: shared-race warning
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
      out[i] += tile[round % 256] * weigh(out[i]);
  }
}

__global__ void callsInGuard(const float *in, float *out, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  tile[threadIdx.x] = 0; // expect: shared-race warning
  float sum = i < n ? weigh(in[i]) : 0;
  sum += tile[255 - threadIdx.x];
  __syncthreads();
  atomicAdd(out, sum);
}

__global__ void mayWaitInCall(const float *in, float *out, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n)
    return;
  tile[threadIdx.x] = 0;
  const float weight = weigh(in[i]);
  out[i] = weight + tile[255 - threadIdx.x];
}

struct Table {
  __device__ explicit Table(int *entries) : entries(entries) {}
  int *entries;
};

__global__ void usesBeforeMade(int *out) {
  __shared__ __align__(8) char storage[sizeof(Table)];
  if (threadIdx.x == 0)
    new (storage) Table(out); // expect: shared-race warning
  reinterpret_cast<Table *>(storage)->entries[threadIdx.x] = 1;
}

void launch(const float *in, float *out, int n, int rounds) {
  refillsTooEarly<<<64, 256>>>(in, out, n, rounds);
  callsInGuard<<<(n + 255) / 256, 256>>>(in, out, n);
  mayWaitInCall<<<(n + 255) / 256, 256>>>(in, out, n);
  usesBeforeMade<<<1, 256>>>((int *)out);
}
