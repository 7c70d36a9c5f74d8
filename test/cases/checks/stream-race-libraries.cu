// Thrust works on the null stream unless it is given another, and a stream may be of a type that is
// not in view.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__global__ void twice(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

void sortAfter(float *x, int n, cudaStream_t stream) {
  twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
  thrust::sort(thrust::device, x, x + n); // expect: stream-race warning
}

void sortOnStream(float *x, int n, cudaStream_t stream) {
  twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
  thrust::sort(thrust::cuda::par.on(stream), x, x + n);
}

void sortOnHost(float *x, float *host, int n, cudaStream_t stream) {
  twice<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
  thrust::sort(host, host + n);
}

template <class View> void clearFirst(float *x, int n, View view) {
  cudaMemset(x, 0, n * sizeof(float)); // expect: stream-race warning
  twice<<<(n + 255) / 256, 256, 0, view.value()>>>(x, n);
}
