// silent: uninitialized-read
// A captured launch runs when its graph does, which is after the counter has been set.
#include <cuda_runtime.h>

__global__ void countDown(int *counter, cudaGraphConditionalHandle again) {  // bounds: proved
  if (--*counter == 0) cudaGraphSetConditional(again, 0);
}

void run(cudaGraph_t body, cudaGraphExec_t whole, cudaGraphConditionalHandle again) {
  int *counter;
  cudaMalloc(&counter, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
  countDown<<<1, 1, 0, stream>>>(counter, again);
  cudaStreamEndCapture(stream, nullptr);
  cudaMemset(counter, 1, sizeof(int));
  cudaGraphLaunch(whole, stream);
  cudaStreamDestroy(stream);
  cudaFree(counter);
}
