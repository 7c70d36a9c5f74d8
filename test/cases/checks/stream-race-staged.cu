// args: --target=sm_80
// On NVIDIA an upload from pageable memory may still be on its way when the call returns.
#include <cuda_runtime.h>
#include <vector>

__global__ void twice(float *x) { x[threadIdx.x] *= 2; }

void uploadsOnTwoStreams() {
  std::vector<float> ones(256, 1);
  float *x, *y;
  cudaStream_t a, b;
  cudaMalloc(&x, 1024);
  cudaMalloc(&y, 1024);
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMemcpyAsync(x, ones.data(), 1024, cudaMemcpyHostToDevice, a);
  cudaMemcpyAsync(y, ones.data(), 1024, cudaMemcpyHostToDevice, b);
  twice<<<1, 256, 0, a>>>(x);
  twice<<<1, 256, 0, a>>>(y); // expect: stream-race warning
}
