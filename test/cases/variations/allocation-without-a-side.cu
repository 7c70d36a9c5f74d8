#include <cuda_runtime.h>

// The padding only says which threads work.
__global__ void weigh(const float *weights, float *sums, int taps, int channels, int padding) {
  if (threadIdx.x + padding < 2)
    return;
  for (int c = 0; c < channels; ++c)
    sums[threadIdx.x] += weights[c * taps + threadIdx.x]; // expect: missing-bounds-check warning
}
void run(float *sums, int taps, int channels, int padding) {
  float *weights;
  cudaMalloc(&weights, taps * sizeof(float));
  cudaMemset(weights, 0, taps * sizeof(float));
  weigh<<<1, taps>>>(weights, sums, taps, channels, padding);
  cudaFree(weights);
}
