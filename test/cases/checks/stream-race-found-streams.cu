// Streams that a function finds in its object, or has from other code.
#include <cuda_runtime.h>

__global__ void twice(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

struct Worker {
  cudaStream_t stream;
  float *x;
  int n;

  void step();
  void clearAndStep();
  void stepAndFetch(float *first);
  void stepElsewhere();
};

void Worker::step() { twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n); }

void Worker::clearAndStep() {
  cudaMemset(x, 0, n * sizeof(float)); // expect: stream-race warning
  twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
}

void Worker::stepAndFetch(float *first) {
  twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
  cudaMemcpy(first, x, sizeof(float), cudaMemcpyDeviceToHost); // expect: stream-race warning
}

void Worker::stepElsewhere() {
  twice<<<(n + 255) / 256, 256>>>(x, n); // expect: stream-race warning
}

cudaStream_t currentStream();
void clearOnOwnStream(float *x, int n) {
  cudaStream_t stream = currentStream();
  cudaMemsetAsync(x, 0, n * sizeof(float), stream);
  twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
}

void twiceOn(cudaStream_t stream, float *x, int n) { twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n); }
void twiceOnNoStream(float *x, int n) { twiceOn(nullptr, x, n); }
void twiceOnCurrent(float *x, int n) { twiceOn(currentStream(), x, n); }
