// What has nothing to do with a fault does not excuse it.
#include <cuda_runtime.h>
#define GLOBAL (int)(blockIdx.x * blockDim.x + threadIdx.x)

// No length helps an index below zero.
__global__ void diagonal(float *x, int n) {
  if (GLOBAL < n)
    x[GLOBAL * n + GLOBAL - 1] = 0; // expect: out-of-bounds error
}
void runDiagonal(int n, int capacity) {
  float *x;
  cudaMalloc(&x, capacity * sizeof(float));
  diagonal<<<(n + 255) / 256, 256>>>(x, n);
  cudaFree(x);
}

// Another side of the grid has one factor of the count.
__global__ void columns(float *x, int count) {
  if (GLOBAL <= count)
    x[blockIdx.y * count + GLOBAL] = 0; // expect: out-of-bounds warning
}
void runColumns(float *x, int channels, int groups, int taps, int batch) {
  const int count = channels / groups * taps;
  columns<<<dim3((count + 255) / 256, batch * groups), 256>>>(x, count);
}

// A wrapper hides the type of its pointers.
static void copyOnDevice(void *to, const void *from, size_t bytes) {
  cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice); // expect: memcpy-misuse warning
}
void duplicate(int n) {
  float *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  copyOnDevice(b, a, n);
  cudaFree(a);
  cudaFree(b);
}

// All threads clear a flag, and any may raise it before the last has.
__global__ void anyNegative(int *found, const float *x) {
  __shared__ bool isFound;
  isFound = false;
  float least = 0;
  for (int i = threadIdx.x; i < 4096; i += blockDim.x)
    least = x[i] < least ? x[i] : least;
  if (least < 0)
    isFound = true; // expect: shared-race warning
  __syncthreads();
  if (threadIdx.x == 0)
    *found = isFound;
}
void runAnyNegative(int *found, const float *x) { anyNegative<<<1, 256>>>(found, x); }
