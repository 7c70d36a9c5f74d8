// A function that is given a stream has to queue its work there.
#include <cub/cub.cuh>
#include <cuda_runtime.h>
#include <site_checks.h>

__global__ void mark(int *x) { x[threadIdx.x] = 1; }

void ignoresItsStream(int *x, const cudaStream_t &stream) {
  mark<<<1, 256>>>(x); // expect: stream-race warning
}

void clearsOnTheNullStream(int *x, cudaStream_t stream) {
  cudaMemset(x, 0, 4096); // expect: stream-race warning
  mark<<<1, 256, 0, stream>>>(x);
}

int fetchesWithoutAWait(int *x, cudaStream_t stream) {
  int first;
  mark<<<1, 256, 0, stream>>>(x);
  cudaMemcpy(&first, x, sizeof(int), cudaMemcpyDeviceToHost); // expect: stream-race warning
  return first;
}

void scansOnTheNullStream(void *space, size_t bytes, int *x, cudaStream_t stream) {
  mark<<<1, 256, 0, stream>>>(x);
  cub::DeviceScan::InclusiveSum(nullptr, bytes, x, x, 256);
  cub::DeviceScan::InclusiveSum(space, bytes, x, x, 256, stream);
  cub::DeviceScan::InclusiveSum(space, bytes, x, x, 256); // expect: stream-race warning
}

void takesItsStreamIfThereIsOne(int *x, cudaStream_t stream) {
  if (stream)
    mark<<<1, 256, 0, stream>>>(x);
  else
    mark<<<1, 256>>>(x);
}

void waitsOnBothSides(int *x, cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  mark<<<1, 256>>>(x);
  cudaDeviceSynchronize();
}

class Counter {
public:
  Counter() {
    cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking);
    cudaMallocHost(&onHost, 1024);
    cudaMalloc(&onDevice, 1024);
  }
  ~Counter();
  int readsBeforeTheCopyEnds() {
    mark<<<1, 256, 0, queue>>>(onDevice);
    CHECKED(cudaMemcpyAsync(onHost, onDevice, 1024, cudaMemcpyDeviceToHost, queue));
    return onHost[0]; // expect: stream-race warning
  }
  void copiesOnTheNullStream(int *to) {
    mark<<<1, 256, 0, queue>>>(onDevice);
    cudaMemcpy(to, onDevice, 1024, cudaMemcpyDeviceToHost); // expect: stream-race warning
  }

private:
  cudaStream_t queue;
  int *onHost, *onDevice;
};
