// The host reads the result while the copy that brings it may still be running.
#include <hip/hip_runtime.h>
#include <cstdio>

__global__ void count(int *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

int main() {
  const int n = 1000;
  int *x, *result;
  hipMalloc(&x, n * sizeof(int));
  hipHostMalloc(&result, n * sizeof(int));
  hipStream_t stream;
  hipStreamCreate(&stream);
  count<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
  hipMemcpyAsync(result, x, n * sizeof(int), hipMemcpyDeviceToHost, stream);
  std::printf("%d\n", result[n - 1]); // expect: stream-race warning
  return hipStreamSynchronize(stream) != hipSuccess;
}
