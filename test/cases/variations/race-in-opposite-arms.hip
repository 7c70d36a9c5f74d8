// A block takes only one arm of a test that all of its threads answer alike.
#include <hip/hip_runtime.h>

__global__ void apart(const int *counts, const float *in, float *out) {
  __shared__ float scores[256];
  if (counts[blockIdx.x] == 0)
    scores[threadIdx.x] = in[threadIdx.x];
  else if (threadIdx.x % 8 == 0)
    scores[threadIdx.x / 8] = in[threadIdx.x];
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = scores[0];
}

__global__ void together(const int *counts, const float *in, float *out) {
  __shared__ float scores[256];
  if (counts[blockIdx.x] == 0)
    scores[threadIdx.x] = in[threadIdx.x];
  if (threadIdx.x % 8 == 0)
    scores[threadIdx.x / 8] = in[threadIdx.x]; // expect: shared-race warning
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = scores[0];
}

void run(const int *counts, const float *in, float *out) {
  apart<<<4, 256>>>(counts, in, out);
  together<<<4, 256>>>(counts, in, out);
}
