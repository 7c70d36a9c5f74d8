// Races that the first choice of inputs, or of data, does not show.
#include <cuda_runtime.h>
#include <vector>

// The block is a quotient of the size.
namespace small_trial_block {
__global__ void flip(float* io) {
  extern __shared__ float s[];
  unsigned t = threadIdx.x;
  s[t] = io[t]; // expect: shared-race warning
  io[t] = s[blockDim.x - 1 - t];
}
void go(float* a, size_t n) {
  int parts = (n + 1023) / 1024;
  flip<<<1, parts, parts * 4>>>(a);
}
}

// A thread with no key takes a constant.
namespace conditionally_loaded_index {
__global__ void tally(const unsigned* key, unsigned* out, unsigned n) {
  __shared__ unsigned cnt[256];
  unsigned t = threadIdx.x, k = 0;
  cnt[t] = 0;
  __syncthreads();
  if (t < n) k = key[t];
  atomicAdd(&cnt[k], 1); // expect: shared-race warning
  out[t] = cnt[t];
}
void go(unsigned* a, unsigned* b, unsigned n) { tally<<<1, 256>>>(a, b, n); }
}

// The read is moved by an argument.
namespace offset_from_parameter {
__global__ void shift(const float* in, float* out, int by) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[t]; // expect: shared-race warning
  if (t + by < 256) out[t] = s[t + by];
}
void go(float* a, float* b, int by) { shift<<<1, 256>>>(a, b, by); }
}

// Each block takes twice its length.
namespace block_stride {
__global__ void flip(const float *a, float *o, int n) {
  __shared__ float t[256];
  int i = blockIdx.x * (blockDim.x * 2) + threadIdx.x;
  if (i >= n) return;
  t[threadIdx.x] = a[i] + (i + blockDim.x < n ? a[i + blockDim.x] : 0);
  __syncthreads(); // expect: barrier-divergence warning
  if (threadIdx.x == 0) for (int k = 0; k < blockDim.x; k++) o[blockIdx.x] += t[k];
}
}
