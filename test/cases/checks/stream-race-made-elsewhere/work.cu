#include <cuda_runtime.h>

extern cudaStream_t workStream;

__global__ void addOne(float *x) { x[threadIdx.x] += 1; }

void onTheProgramsStream(float *x) {
  cudaMemsetAsync(x, 0, 256);
  addOne<<<1, 64, 0, workStream>>>(x);
}

void onTheCallersStream(float *x, cudaStream_t stream) {
  cudaMemsetAsync(x, 0, 256); // expect: stream-race warning
  addOne<<<1, 64, 0, stream>>>(x);
}
