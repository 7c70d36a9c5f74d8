// A stream that only another build uses, a guard in two tests, and an owner that is not instantiated.
// silent: stream-race incomplete-grid out-of-bounds resource-leak
#include <cuda_runtime.h>

__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == n || i > n)
    return;
  x[i] = 0;
}
template <class T> void start(T *x, int n, cudaStream_t stream) {
#ifdef WITH_STREAMS
  clear<<<n / 64 + (n % 64 > 0), 64, 0, stream>>>(x, n);
#else
  clear<<<n / 64 + (n % 64 > 0), 64>>>(x, n);
#endif
}
void forCallers(float *x, int rows, int columns, cudaStream_t stream) {
  start(x, rows * columns, stream);
}

template <class T> struct Owner {
  Owner(T *memory, size_t bytes);
};
template <class T> Owner<T> allocate(size_t bytes) {
  T *memory = nullptr;
  cudaMalloc(&memory, bytes);
  return Owner<T>(memory, bytes);
}

__global__ void onOneDevice(float *out) {
#if defined(WITH_MATRIX_CORES)
  out[threadIdx.x] = 1;
#endif
}
void readBack(float *host) {
  float *out;
  cudaMalloc(&out, 64 * sizeof(float));
  onOneDevice<<<1, 64>>>(out);
  cudaMemcpy(host, out, 64 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(out);
}
