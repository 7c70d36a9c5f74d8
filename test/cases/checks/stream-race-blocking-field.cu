// silent: stream-race
// The file's own streams wait for the null stream.
#include <cuda_runtime.h>

__global__ void twice(float *x) { x[threadIdx.x] *= 2; }

struct Worker {
  cudaStream_t stream;
  float *x;
};

void start(Worker &worker) { cudaStreamCreate(&worker.stream); }

void clearAndStep(Worker &worker) {
  cudaMemset(worker.x, 0, 256 * sizeof(float));
  twice<<<1, 256, 0, worker.stream>>>(worker.x);
}
